#pragma once

#include <galley/data/xml_cells.h>

#include <algorithm>

namespace galley::xml {

/// An attribute that is viewed in the text. The sizes must fit their fields.
[[nodiscard]] inline Cell attribute_cell(std::size_t offset, std::size_t name_size,
                                         std::size_t value_size) {
    return {static_cast<std::uint32_t>(offset),
            static_cast<std::uint32_t>(value_size << name_size_bits | name_size)};
}

/// A document whose cells are being appended. Until an element is closed, the place for its number
/// of cells holds the index of its parent, so the open elements need no stack.
struct Tree {
    Storage& storage;
    std::size_t capacity = 0;
    std::uint32_t open = 0; ///< the index of the innermost open element, if `depth` is not 0
    std::uint32_t depth = 0;

    /// Makes room for `count` more cells.
    void reserve(std::size_t count) {
        if (capacity - storage.cell_count >= count) return;
        // Typical XML needs a cell for every 12 to 16 bytes. Room that is not touched costs nothing.
        capacity = std::max(capacity * 2, storage.text.size() / 8) + count;
        void* cells = std::realloc(storage.cells, capacity * sizeof(Cell));
        if (cells == nullptr) std::abort(); // as `new` does without exceptions
        storage.cells = static_cast<Cell*>(cells);
    }

    void append(Cell cell) {
        reserve(1);
        storage.cells[storage.cell_count++] = cell;
    }
};

} // namespace galley::xml
