#include <galley/formats/chunks.h>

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

Result<ChunkView> ChunkView::open(Bytes payload) {
    const auto head = ByteReader(payload).value<ContainerHead>();
    if (head.magic != magic) return damaged("it is not a container of chunks");
    if (reinterpret_cast<std::uintptr_t>(payload.data()) % alignment != 0) {
        return Error{ErrorCode::invalid, "a payload must lie at a multiple of 16 in memory"};
    }
    if (head.size != payload.size()) {
        return damaged(concat("it has ", payload.size(), " bytes and should have ", head.size));
    }
    if (table_end(head.count) > payload.size()) return damaged("its table runs past its end");
    for (std::size_t i = 0; i < head.count; ++i) {
        const TableRow row = row_of(payload, i);
        if (row.offset % alignment != 0 || row.offset < table_end(head.count) ||
            !fits(row.offset, row.size, payload.size())) {
            return damaged(concat("chunk ", i, " is out of place"));
        }
    }
    return ChunkView(payload, head.count);
}

std::optional<Bytes> ChunkView::find(ChunkTag tag) const {
    for (std::size_t i = 0; i < count_; ++i) {
        const TableRow row = row_of(payload_, i);
        if (row.tag == tag) return payload_.subspan(row.offset, row.size);
    }
    return std::nullopt;
}

Error ChunkView::ragged(ChunkTag tag) {
    return damaged(concat("chunk ", std::string_view(tag.letters.data(), 4), " ends mid-record"));
}

} // namespace galley
