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

/// The cells of a document, while they are appended. Until an element is closed, the place for its
/// number of cells holds the index of its parent, so the open elements need no stack.
struct Tree {
    explicit Tree(Storage& document) : storage(document) {}
    Tree(const Tree&) = delete;
    Tree& operator=(const Tree&) = delete;

    /// Makes room for `more` cells.
    void reserve(std::size_t more) {
        if (capacity - count < more) grow(more);
    }

    void append(Cell cell) {
        reserve(1);
        cells[count++] = cell;
    }

    /// Hands the cells to `storage`.
    void finish() {
        if (cells == first_cells_) move_to_heap(count);
        storage.cell_count = count;
    }

    Storage& storage;
    Cell* cells = first_cells_;
    std::size_t count = 0;
    std::size_t capacity = std::size(first_cells_);
    std::uint32_t open = 0; ///< the index of the innermost open element, if `depth` is not 0
    std::uint32_t depth = 0;

private:
    void grow(std::size_t more) {
        // Typical XML needs a cell for every 12 to 20 bytes. Untouched room costs no memory.
        move_to_heap(std::max(capacity * 2, storage.text.size() / 8) + more);
    }

    void move_to_heap(std::size_t new_capacity) {
        void* block = std::realloc(storage.cells, new_capacity * sizeof(Cell));
        if (block == nullptr) std::abort(); // as `new` does without exceptions
        if (cells == first_cells_) std::memcpy(block, first_cells_, count * sizeof(Cell));
        cells = storage.cells = static_cast<Cell*>(block);
        capacity = new_capacity;
    }

    /// A small document is built here, and then gets a block of just its size.
    Cell first_cells_[2048];
};

} // namespace galley::xml
