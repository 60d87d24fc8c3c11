#include <galley_internal/formats/chunks.h>

#include "formats/chunk_table.h"

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>

namespace galley {
namespace {

constexpr std::size_t alignment = 16;
constexpr ChunkTag magic = "GCHK";

struct ContainerHead {
    ChunkTag magic;
    std::uint32_t count;
    std::uint64_t size;
};

struct TableRow {
    ChunkTag tag;
    std::uint32_t zero;
    std::uint64_t offset;
    std::uint64_t size;
};

constexpr std::uint64_t table_end(std::uint64_t count) {
    return sizeof(ContainerHead) + count * sizeof(TableRow);
}

constexpr std::uint64_t aligned(std::uint64_t offset) {
    return (offset + alignment - 1) / alignment * alignment;
}

TableRow row_of(Bytes payload, std::size_t index) {
    return load<TableRow>(payload.data() + table_end(index));
}

Error damaged(std::string_view fault) {
    return {ErrorCode::invalid, concat("damaged payload: ", fault)};
}

} // namespace

Buffer write_chunks(std::span<const Chunk> chunks) {
    std::vector<TableRow> table;
    std::uint64_t end = table_end(chunks.size());
    for (const Chunk& chunk : chunks) {
        table.push_back({chunk.tag, 0, aligned(end), chunk.bytes.size()});
        end = aligned(end) + chunk.bytes.size();
    }

    Buffer payload;
    payload.reserve(end);
    ByteWriter out(payload);
    out.value(ContainerHead{magic, static_cast<std::uint32_t>(chunks.size()), end});
    out.raw(bytes_of(std::span(table)));
    for (const Chunk& chunk : chunks) {
        out.align(alignment);
        out.raw(chunk.bytes);
    }
    return payload;
}

Result<ChunkTable> ChunkTable::open(Bytes start, std::optional<std::uint64_t> size) {
    const auto head = ByteReader(start).value<ContainerHead>();
    if (head.magic != magic) return damaged("it is not a container of chunks");
    if (reinterpret_cast<std::uintptr_t>(start.data()) % alignment != 0) {
        return Error{ErrorCode::invalid, "a payload must lie at a multiple of 16 in memory"};
    }
    if (size && head.size != *size) {
        return damaged(concat("it has ", *size, " bytes and should have ", head.size));
    }
    if (table_end(head.count) > start.size()) return damaged("its table runs past its end");
    for (std::size_t i = 0; i < head.count; ++i) {
        const TableRow row = row_of(start, i);
        if (row.offset % alignment != 0 || row.offset < table_end(head.count) ||
            !fits(row.offset, row.size, head.size)) {
            return damaged(concat("chunk ", i, " is out of place"));
        }
    }
    return ChunkTable(start, head.count);
}

std::optional<ByteRange> ChunkTable::find(ChunkTag tag) const {
    for (std::size_t i = 0; i < count_; ++i) {
        const TableRow row = row_of(start_, i);
        if (row.tag == tag) return ByteRange{row.offset, row.size};
    }
    return std::nullopt;
}

Bytes ChunkTable::bytes(ChunkTag tag) const {
    const auto [offset, size] = find(tag).value_or(ByteRange());
    return fits(offset, size, start_.size()) ? start_.subspan(offset, size) : Bytes();
}

Result<ChunkView> ChunkView::open(Bytes payload) {
    GALLEY_LET(const ChunkTable table, ChunkTable::open(payload, payload.size()));
    return ChunkView(payload, table.count_);
}

std::optional<Bytes> ChunkView::find(ChunkTag tag) const {
    const std::optional<ByteRange> range = ChunkTable(payload_, count_).find(tag);
    return range ? std::optional(payload_.subspan(range->offset, range->size)) : std::nullopt;
}

Error ChunkView::ragged(ChunkTag tag) {
    return damaged(concat("chunk ", std::string_view(tag.letters.data(), 4), " ends mid-record"));
}

} // namespace galley
