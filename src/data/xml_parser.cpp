// The whole grammar, a byte at a time and without recursion. Only this parser decides what is an
// error; the scanner, which it calls between any two steps, takes the plain stretches off its
// hands.

#include "data/xml_parser.h"

#include "data/xml_doctype.h"
#include "data/xml_encoding.h"
#include "data/xml_scanner.h"

#include <galley/core/text.h>
#include <galley_internal/core/text_file.h>

namespace galley::xml {
namespace {

/// It keeps every offset and count within its field, also after decoding.
constexpr std::size_t max_size = std::size_t{1} << 30U;

std::uint32_t narrow(std::size_t number) {
    return static_cast<std::uint32_t>(number);
}

void append_with_newlines(std::string& to, std::string_view text) {
    for (std::size_t end = text.find('\r'); end != text.npos; end = text.find('\r')) {
        to += text.substr(0, end);
        text.remove_prefix(end + 1);
        if (!text.starts_with('\n')) to += '\n';
    }
    to += text;
}

class Parser {
public:
    Parser(Storage& storage, std::size_t offset, XmlOptions options)
        : storage_(storage), tree_(storage), in_(storage.text, offset), options_(options) {}

    Result<void> document(Scanning scanning) {
        GALLEY_TRY(outside_root());
        if (in_.at("<!DOCTYPE")) {
            GALLEY_LET(const std::string_view text, read_doctype(in_, rules_));
            if (options_.keep_markup) add_leaf(XmlKind::doctype, text);
            GALLEY_TRY(outside_root());
        }
        if (in_.peek() != '<') return in_.expected("the root element");
        GALLEY_TRY(root(scanning == Scanning::on && !options_.keep_markup && rules_.empty()));
        GALLEY_TRY(outside_root());
        if (in_.peek() == '<' && name_size(in_.rest().substr(1)) != 0) {
            return in_.mistake(in_.rest(), "a second root element; a document has only one");
        }
        if (in_.at("</")) return in_.mistake(in_.rest(), "no element is open here");
        if (!in_.rest().empty()) return in_.expected("nothing after the root element");
        tree_.finish();
        return {};
    }

private:
    Result<void> outside_root() {
        while (true) {
            const std::string_view start = in_.rest();
            if (in_.skip_space() && options_.keep_markup) add_leaf(XmlKind::text, in_.since(start));
            if (!at_remark()) return {};
            GALLEY_TRY(remark());
        }
    }

    Result<void> root(bool scans) {
        Window window;
        const std::size_t start = in_.offset();
        do {
            if (scans) in_.move_to(scan(tree_, window, in_.offset(), options_.max_nesting));
            if (in_.offset() == start) {
                GALLEY_TRY(start_tag());
            } else if (tree_.depth != 0) {
                GALLEY_TRY(content());
            }
        } while (tree_.depth != 0);
        return {};
    }

    /// One tag, or what lies between two.
    Result<void> content() {
        if (in_.rest().empty()) {
            return in_.mistake(open_tag(), concat(open_tag(), "> is never closed"));
        }
        if (at_tag()) return in_.peek(1) == '/' ? end_tag() : start_tag();
        if (!options_.keep_markup) return text();
        if (at_remark()) return remark();
        if (!at_cdata()) return text();
        GALLEY_LET(const std::string_view inside, in_.cdata());
        add_leaf(XmlKind::cdata, inside);
        return {};
    }

    [[nodiscard]] bool at_cdata() const { return in_.at("<![CDATA["); }
    [[nodiscard]] bool at_remark() const { return in_.at("<!--") || in_.at("<?"); }
    [[nodiscard]] bool at_tag() const {
        if (in_.peek() != '<') return false;
        return (in_.peek(1) != '!' && in_.peek(1) != '?') || (!at_remark() && !at_cdata());
    }
    [[nodiscard]] bool at_end_of_text() const {
        return in_.rest().empty() || (options_.keep_markup ? in_.peek() == '<' : at_tag());
    }

    /// A comment or a processing instruction.
    Result<void> remark() {
        if (in_.peek(1) == '!') {
            GALLEY_LET(const std::string_view inside, in_.comment());
            if (options_.keep_markup) add_leaf(XmlKind::comment, inside);
            return {};
        }
        GALLEY_LET(const Cursor::Instruction instruction, in_.instruction());
        if (!options_.keep_markup) return {};
        const std::uint32_t copy = begin_copy();
        append_with_newlines(storage_.copies, instruction.data);
        add_copied_leaf(XmlKind::instruction, copy, instruction.target);
        return {};
    }

    Result<void> text() {
        const std::string_view start = in_.rest();
        if (!options_.keep_markup && in_.skip_space() && at_tag()) return {};
        in_.take(character_run(Class::in_text, in_.rest()));
        const std::string_view plain = in_.since(start);
        if (at_end_of_text()) {
            add_leaf(XmlKind::text, plain);
            return {};
        }
        const std::uint32_t copy = begin_copy();
        append_with_newlines(storage_.copies, plain);
        bool has_content = options_.keep_markup || !is_space(plain);
        while (!at_end_of_text()) GALLEY_TRY(more_text(has_content));
        if (has_content) {
            add_copied_leaf(XmlKind::text, copy, start.substr(0, 0));
        } else {
            storage_.copies.resize(copy);
        }
        return {};
    }

    /// Appends the next piece of a text to its copy, and notes if that is more than layout.
    Result<void> more_text(bool& has_content) {
        std::string& decoded = storage_.copies;
        if (at_remark()) return remark();
        if (at_cdata()) {
            GALLEY_LET(const std::string_view inside, in_.cdata());
            append_with_newlines(decoded, inside);
            has_content |= !inside.empty();
        } else if (in_.peek() == '&') {
            GALLEY_TRY(in_.reference(decoded));
            has_content = true;
        } else if (in_.skip("\r\n") || in_.skip("\r")) {
            decoded += '\n';
        } else if (in_.at("]]>")) {
            return in_.mistake(in_.rest(), "text cannot contain ']]>'; write ']]&gt;'");
        } else {
            const std::string_view plain =
                in_.take(in_.peek() == ']' ? 1 : character_run(Class::in_text, in_.rest()));
            if (plain.empty()) return in_.expected("text");
            decoded += plain;
            has_content |= !is_space(plain);
        }
        return {};
    }

    Result<void> start_tag() {
        const std::string_view start = in_.take(1);
        if (in_.peek() == '!') {
            return in_.mistake(start, tree_.depth == 0
                                          ? "expected a comment, one DOCTYPE or the root element"
                                          : "expected '<!--' or '<![CDATA['");
        }
        GALLEY_LET(const std::string_view name, in_.name("an element's name after '<'"));
        if (tree_.depth >= options_.max_nesting) {
            return in_.mistake(
                start, concat("elements are nested more than ", options_.max_nesting, " deep"),
                ErrorCode::limit);
        }
        const std::uint32_t index = narrow(tree_.count);
        tree_.append({in_.offset_of(name), narrow(name.size())});
        tree_.append({tree_.open, 0});
        while (in_.skip_space() && in_.peek() != '>' && in_.peek() != '/') GALLEY_TRY(attribute());
        const bool is_empty = in_.skip("/");
        if (!in_.skip(">"))
            return in_.expected(is_empty ? "'>' after '/'" : "a space, '>' or '/>'");

        const std::span attributes(tree_.cells + index + node_cells, tree_.cells + tree_.count);
        GALLEY_TRY(check_distinct(attributes));
        if (!rules_.empty()) GALLEY_TRY(check_rules(name, attributes));
        tree_.cells[index + 1].second = narrow(attributes.size()) << attribute_count_shift;
        tree_.open = index;
        ++tree_.depth;
        if (is_empty) close_element();
        return {};
    }

    Result<void> attribute() {
        GALLEY_LET(const std::string_view name, in_.name("an attribute's name, '>' or '/>'"));
        in_.skip_space();
        if (!in_.skip("=")) return in_.expected(concat("'=' after '", name, '\''));
        in_.skip_space();
        if (!in_.at_quote()) return in_.expected(concat("the value of '", name, "' in quotes"));
        const char quote = in_.take(1)[0];
        const std::string_view value = in_.take(character_run(
            quote == '"' ? Class::in_double_quotes : Class::in_single_quotes, in_.rest()));
        if (in_.peek() == quote && value.data() == name.data() + name.size() + 2 &&
            name.size() <= max_name_size && value.size() <= max_value_size) {
            in_.take(1);
            tree_.append(attribute_cell(in_.offset_of(name), name.size(), value.size()));
            return {};
        }
        const std::uint32_t copy = begin_copy();
        storage_.copies += value;
        GALLEY_TRY(in_.rest_of_value({value.data(), value.size() + in_.rest().size()}, quote,
                                     storage_.copies));
        end_copy(copy, name);
        tree_.append({copy, 0});
        return {};
    }

    Result<void> check_distinct(std::span<const Cell> attributes) const {
        if (attributes.size() < 2) return {};
        const auto name_at = [&](std::size_t i) { return storage_.attribute_name(attributes[i]); };
        const std::optional<std::size_t> repeat = first_repeat(attributes.size(), name_at);
        if (!repeat) return {};
        const std::string_view name = name_at(*repeat);
        return in_.mistake(name, concat("the attribute '", name, "' is given twice"));
    }

    /// Refuses an element that the DOCTYPE would change.
    Result<void> check_rules(std::string_view element, std::span<const Cell> attributes) const {
        const auto found = rules_.find(element);
        if (found == rules_.end()) return {};
        const AttributeRules& rules = found->second;
        std::size_t defaults_given = 0;
        for (const Cell cell : attributes) {
            const std::string_view name = storage_.attribute_name(cell);
            const auto rule = rules.by_name.find(name);
            if (rule == rules.by_name.end()) continue;
            defaults_given += rule->second.has_default ? 1 : 0;
            if (!rule->second.drops_spaces) continue;
            const std::string_view value = storage_.attribute_value(cell);
            if (value.starts_with(' ') || value.ends_with(' ') || value.find("  ") != value.npos) {
                return in_.mistake(name,
                                   concat("the DOCTYPE's type for '", name,
                                          "' is not supported; remove the value's extra spaces"),
                                   ErrorCode::unsupported);
            }
        }
        if (defaults_given == rules.defaults) return {};
        auto missing = rules.by_name;
        for (const Cell cell : attributes) missing.erase(storage_.attribute_name(cell));
        std::erase_if(missing, [](const auto& rule) { return !rule.second.has_default; });
        return in_.mistake(element,
                           concat("the DOCTYPE's default for '", missing.begin()->first,
                                  "' is not supported; write the attribute in <", element, '>'),
                           ErrorCode::unsupported);
    }

    Result<void> end_tag() {
        const std::string_view start = in_.take(2);
        GALLEY_LET(const std::string_view name, in_.name("an element's name after '</'"));
        if (const std::string_view open = open_tag().substr(1); name != open) {
            const std::uint32_t line = in_.mistake(open, "").position.line;
            return in_.mistake(start, concat("expected </", open, "> for the element from line ",
                                             line, ", but found </", name, '>'));
        }
        in_.skip_space();
        GALLEY_TRY(in_.expect(">"));
        close_element();
        return {};
    }

    /// The `<` and the name of the innermost open element.
    [[nodiscard]] std::string_view open_tag() const {
        const Cell name = tree_.cells[tree_.open];
        return storage_.text.substr(name.first - 1, name.second + 1);
    }

    void close_element() {
        const std::uint32_t cells = narrow(tree_.count) - tree_.open;
        tree_.open = std::exchange(tree_.cells[tree_.open + 1].first, cells);
        --tree_.depth;
    }

    /// `text` is a part of the document.
    void add_leaf(XmlKind kind, std::string_view text) {
        if (text.find('\r') == text.npos) {
            tree_.append({in_.offset_of(text), narrow(text.size())});
            tree_.append({node_cells, static_cast<std::uint32_t>(kind)});
            return;
        }
        const std::uint32_t copy = begin_copy();
        append_with_newlines(storage_.copies, text);
        add_copied_leaf(kind, copy, text.substr(0, 0));
    }

    void add_copied_leaf(XmlKind kind, std::uint32_t copy, std::string_view name) {
        end_copy(copy, name);
        tree_.append({copy, 0});
        tree_.append({node_cells, static_cast<std::uint32_t>(kind) | copied_flag});
    }

    /// What is appended to `copies` between these two calls is the copy's content.
    std::uint32_t begin_copy() {
        storage_.copies.append(sizeof(Copy), '\0');
        return narrow(storage_.copies.size() - sizeof(Copy));
    }
    void end_copy(std::uint32_t start, std::string_view name) {
        const Copy copy = {in_.offset_of(name), narrow(name.size()),
                           narrow(storage_.copies.size() - start - sizeof(Copy))};
        std::memcpy(&storage_.copies[start], &copy, sizeof copy);
    }

    Storage& storage_;
    Tree tree_;
    Cursor in_;
    XmlOptions options_;
    ElementRules rules_;
};

} // namespace

Result<void> parse(Storage& storage, XmlOptions options, Scanning scanning) {
    const auto too_large = [] { return Error{ErrorCode::limit, "the XML is larger than 1 GiB"}; };
    if (storage.text.size() > max_size) return too_large();
    GALLEY_LET(const std::size_t offset, decode(storage));
    if (storage.text.size() > max_size) return too_large();
    Result<void> result = Parser(storage, offset, options).document(scanning);
    if (result) return result;

    // These say more than the syntax error does. Of a conflict's markers, only the first is no
    // text.
    const std::string_view text = storage.text;
    if (is_space(text)) return Cursor(text).mistake(text, "the file is empty");
    GALLEY_TRY(check_not_lfs_pointer(bytes_of(text)));
    if (text.find("<<<<<<<") != text.npos) GALLEY_TRY(check_no_conflict_marker(text));
    return result;
}

} // namespace galley::xml
