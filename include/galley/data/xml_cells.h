// How an `XmlDocument` lies in memory. It is here so that walking one inlines; use xml.h.
//
// A document is its text, which is never changed, and one array of 8-byte cells in document order.
// Linked nodes would take five times the room, and fresh memory costs as much as parsing does.
//
//     node       | offset | size                     |  of an element's name, or of another's text
//                | cells  | attributes, copied, kind |  the next sibling is `cells` further on
//     attribute  | offset | value size, name size    |  the value starts 2 bytes after the name
//
// An element's attributes follow it, and then its children. What cannot be viewed in the text, such
// as a value with a reference in it, is a `Copy`; the cell's offset is then into `copies`.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

namespace galley {

/// What an `XmlNode` is.
enum class XmlKind : std::uint8_t { element, text, cdata, comment, instruction, doctype };

namespace xml {

/// An attribute, or half of a node.
struct Cell {
    std::uint32_t first;
    std::uint32_t second;
};

/// A node's second cell ends in its kind, this flag, and its number of attributes.
constexpr std::uint32_t node_cells = 2;
constexpr std::uint32_t copied_flag = 8;
constexpr unsigned attribute_count_shift = 4;

/// An attribute's sizes share a word, which is 0 if it is a copy.
constexpr unsigned name_size_bits = 8;
constexpr std::uint32_t max_name_size = (1U << name_size_bits) - 1;
constexpr std::uint32_t max_value_size = ~0U >> name_size_bits;

/// The fields of a node's second cell.
[[nodiscard]] inline std::uint32_t cell_count_of(const Cell* node) {
    return node[1].first;
}
[[nodiscard]] inline XmlKind kind_of(const Cell* node) {
    return static_cast<XmlKind>(node[1].second & (copied_flag - 1));
}
[[nodiscard]] inline std::uint32_t attribute_count_of(const Cell* node) {
    return node[1].second >> attribute_count_shift;
}

/// What precedes the bytes of a decoded value or text.
struct Copy {
    std::uint32_t offset; ///< in the text: of the name if there is one, or else of the content
    std::uint32_t name_size;
    std::uint32_t size;
};

/// All that a document holds.
struct Storage {
    std::string_view text; ///< UTF-8, after any byte order mark
    Cell* cells = nullptr; ///< from `realloc`, which can grow a large block without copying it
    std::size_t cell_count = 0;
    std::string copies;
    std::string own_text; ///< what `text` views, unless it is borrowed

    Storage() = default;
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;
    ~Storage() { std::free(cells); }

    [[nodiscard]] Copy copy_at(std::uint32_t offset) const {
        Copy copy;
        std::memcpy(&copy, copies.data() + offset, sizeof copy);
        return copy;
    }
    [[nodiscard]] std::string_view copied_name(std::uint32_t offset) const {
        return {text.data() + copy_at(offset).offset, copy_at(offset).name_size};
    }
    [[nodiscard]] std::string_view copied_text(std::uint32_t offset) const {
        return {copies.data() + offset + sizeof(Copy), copy_at(offset).size};
    }

    [[nodiscard]] std::string_view attribute_name(Cell cell) const {
        if (cell.second == 0) [[unlikely]]
            return copied_name(cell.first);
        return {text.data() + cell.first, cell.second & max_name_size};
    }
    [[nodiscard]] std::string_view attribute_value(Cell cell) const {
        if (cell.second == 0) [[unlikely]]
            return copied_text(cell.first);
        return {text.data() + cell.first + (cell.second & max_name_size) + 2,
                cell.second >> name_size_bits};
    }

    [[nodiscard]] std::string_view node_name(const Cell* node) const {
        if (kind_of(node) == XmlKind::element) return {text.data() + node->first, node->second};
        return kind_of(node) == XmlKind::instruction ? copied_name(node->first) : "";
    }
    [[nodiscard]] std::string_view node_text(const Cell* node) const {
        if ((node[1].second & copied_flag) != 0) return copied_text(node->first);
        return {text.data() + node->first, node->second};
    }
};

} // namespace xml
} // namespace galley
