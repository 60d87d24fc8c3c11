#pragma once

#include <galley/core/byte_range.h>
#include <galley_internal/formats/chunks.h>

namespace galley {

/// The table of a container of chunks, for a reader that has only the container's start.
class ChunkTable {
public:
    /// Checks as `ChunkView::open` does, but against `size`: that of the whole container, or
    /// nothing to take the container's word for it.
    [[nodiscard]] static Result<ChunkTable> open(Bytes start, std::optional<std::uint64_t> size);

    /// Where the first chunk with `tag` lies, if there is one.
    [[nodiscard]] std::optional<ByteRange> find(ChunkTag tag) const;

    /// Its bytes; none if it is absent, or not all within the start.
    [[nodiscard]] Bytes bytes(ChunkTag tag) const;

private:
    friend class ChunkView;

    ChunkTable(Bytes start, std::size_t count) : start_(start), count_(count) {}

    Bytes start_;
    std::size_t count_;
};

} // namespace galley
