// Reading XML 1.0. Names, values and text come as valid UTF-8, with references resolved and line
// ends and attribute values normalised.
//
//     GALLEY_LET(const XmlDocument document, XmlDocument::parse(bytes));
//     for (const XmlNode child : document.root().elements()) {
//         if (const auto path = child.attribute("path")) use(child.name(), path->value());
//     }
//
// Nodes, attributes, ranges and the strings that they give are views: cheap to copy, and valid
// while their document lives, even if it is moved.
#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>
#include <galley/data/xml_cells.h>

#include <iterator>
#include <memory>

namespace galley {

/// How XML is read.
struct XmlOptions {
    /// How many elements may lie inside each other. The parser itself does not recurse.
    std::uint32_t max_nesting = 1024;

    /// For a formatter: comments, processing instructions, CDATA sections, the DOCTYPE and white
    /// space become nodes, also before and after the root. Otherwise there are only elements and
    /// text; all between two tags is one text, or none if it is written as white space alone.
    bool keep_markup = false;
};

/// Items of a document in their order, for a range-based `for` or an algorithm.
template <class Item, bool ElementsOnly = false>
class XmlRange {
public:
    /// A forward iterator that yields values.
    class Iterator {
    public:
        using value_type = Item;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        Item operator*() const { return {at_, storage_}; }
        Iterator& operator++() { return *this = {at_ + (**this).cell_count(), end_, storage_}; }
        Iterator operator++(int) { return std::exchange(*this, ++Iterator(*this)); }
        bool operator==(const Iterator& other) const { return at_ == other.at_; }

    private:
        friend XmlRange;
        Iterator(const xml::Cell* at, const xml::Cell* end, const xml::Storage* storage)
            : at_(at), end_(end), storage_(storage) {
            if constexpr (ElementsOnly) {
                while (at_ != end_ && !(**this).is_element()) at_ += xml::node_cells;
            }
        }

        const xml::Cell* at_ = nullptr;
        const xml::Cell* end_ = nullptr;
        const xml::Storage* storage_ = nullptr;
    };

    [[nodiscard]] Iterator begin() const { return {first_, end_, storage_}; }
    [[nodiscard]] Iterator end() const { return {end_, end_, storage_}; }
    [[nodiscard]] bool empty() const { return begin() == end(); }

    /// How many there are. It counts them.
    [[nodiscard]] std::size_t count() const {
        return static_cast<std::size_t>(std::ranges::distance(begin(), end()));
    }

private:
    friend class XmlNode;
    friend class XmlDocument;
    XmlRange(const xml::Cell* first, const xml::Cell* end, const xml::Storage* storage)
        : first_(first), end_(end), storage_(storage) {}

    const xml::Cell* first_;
    const xml::Cell* end_;
    const xml::Storage* storage_;
};

/// An attribute. Namespaces are not resolved: `xmlns` is one like any other.
class XmlAttribute {
public:
    /// With its prefix, if it has one.
    [[nodiscard]] std::string_view name() const { return storage_->attribute_name(*cell_); }

    /// A tab or a line end is a space here, unless it was written as a reference.
    [[nodiscard]] std::string_view value() const { return storage_->attribute_value(*cell_); }

private:
    template <class, bool>
    friend class XmlRange;
    XmlAttribute(const xml::Cell* cell, const xml::Storage* storage)
        : cell_(cell), storage_(storage) {}
    [[nodiscard]] static std::size_t cell_count() { return 1; }

    const xml::Cell* cell_;
    const xml::Storage* storage_;
};

/// An element, or something else that may lie in one. Asking for what its kind lacks gives nothing.
class XmlNode {
public:
    /// All but the first two need `XmlOptions::keep_markup`.
    using Kind = XmlKind;

    /// What this node is.
    [[nodiscard]] Kind kind() const { return xml::kind_of(cells_); }
    [[nodiscard]] bool is_element() const { return kind() == Kind::element; }

    /// The name of an element, with its prefix, or the target of an instruction.
    [[nodiscard]] std::string_view name() const { return storage_->node_name(cells_); }

    /// What lies between the node's delimiters; of an instruction or a DOCTYPE, from after the
    /// space that follows the target or keyword. Of an element, its first text or CDATA child's.
    [[nodiscard]] std::string_view text() const {
        return is_element() ? first_text() : storage_->node_text(cells_);
    }

    /// Whether this is text that is written as white space alone, which only `keep_markup` keeps.
    [[nodiscard]] bool is_space() const;

    /// In the order in which they are written.
    [[nodiscard]] XmlRange<XmlAttribute> attributes() const {
        return {cells_ + xml::node_cells, content(), storage_};
    }

    /// The attribute of that name. It searches them in order.
    [[nodiscard]] std::optional<XmlAttribute> attribute(std::string_view name) const {
        for (const XmlAttribute candidate : attributes()) {
            if (candidate.name() == name) return candidate;
        }
        return std::nullopt;
    }

    /// The nodes directly inside this one: all, or only the elements.
    [[nodiscard]] XmlRange<XmlNode> children() const {
        return {content(), cells_ + cell_count(), storage_};
    }
    [[nodiscard]] XmlRange<XmlNode, true> elements() const {
        return {content(), cells_ + cell_count(), storage_};
    }

    /// The first child element of that name.
    [[nodiscard]] std::optional<XmlNode> element(std::string_view name) const;

    /// Whether both are the same node of the same document.
    friend bool operator==(XmlNode, XmlNode) = default;

private:
    template <class, bool>
    friend class XmlRange;
    friend class XmlLocator;
    XmlNode(const xml::Cell* cells, const xml::Storage* storage)
        : cells_(cells), storage_(storage) {}
    [[nodiscard]] std::size_t cell_count() const { return xml::cell_count_of(cells_); }
    [[nodiscard]] const xml::Cell* content() const {
        return cells_ + xml::node_cells + xml::attribute_count_of(cells_);
    }
    [[nodiscard]] std::string_view first_text() const;

    const xml::Cell* cells_;
    const xml::Storage* storage_;
};

/// A well-formed document. It never changes, so threads may share it.
class XmlDocument {
public:
    /// Reads UTF-8, UTF-16 or Latin-1 of up to 1 GiB, which may be untrusted. The error is the
    /// first mistake, with its place; it is `unsupported` for another encoding, a custom entity, or
    /// a DOCTYPE that would change the content. The document keeps its own copy of `bytes`.
    [[nodiscard]] static Result<XmlDocument> parse(Bytes bytes, XmlOptions options = {});

    /// The same without the copy: `bytes` must outlive the document. They are only read, and need
    /// no padding or terminator.
    [[nodiscard]] static Result<XmlDocument> parse_borrowed(Bytes bytes, XmlOptions options = {});

    /// The one element at the top.
    [[nodiscard]] XmlNode root() const;

    /// The root and, with `keep_markup`, what lies around it. The XML declaration is no node.
    [[nodiscard]] XmlRange<XmlNode> children() const {
        return {storage_->cells, storage_->cells + storage_->cell_count, storage_.get()};
    }

private:
    friend class XmlLocator;
    explicit XmlDocument(std::unique_ptr<xml::Storage> storage) : storage_(std::move(storage)) {}

    std::unique_ptr<xml::Storage> storage_;
};

/// Finds where the parts of one document are written. Columns count characters, CRLF and a lone CR
/// are one line end each, and a byte order mark does not count. It reads the text once, as far as
/// it is asked; beyond that a question takes constant time, in any order.
class XmlLocator {
public:
    /// `document` must outlive the locator.
    explicit XmlLocator(const XmlDocument& document) : storage_(document.storage_.get()) {}

    /// Of a node's `<`, or of the first character of text.
    [[nodiscard]] Position position(XmlNode node);

    /// Of the first character of an attribute's name.
    [[nodiscard]] Position position(XmlAttribute attribute);

    /// Of what follows the quote that opens an attribute's value.
    [[nodiscard]] Position value_position(XmlAttribute attribute);

    /// What is written between the quotes, references and line ends as they are, in UTF-8.
    [[nodiscard]] std::string_view spelling(XmlAttribute attribute) const;

    /// The quote around the value: `"` or `'`.
    [[nodiscard]] char quote(XmlAttribute attribute) const;

private:
    [[nodiscard]] Position position_of(const char* place);

    const xml::Storage* storage_;
    std::vector<Position> milestones_; ///< at even distances in the text
    std::size_t last_offset_ = 0;
    Position last_position_ = {1, 1};
};

} // namespace galley
