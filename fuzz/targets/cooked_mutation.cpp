#include "target.h"

#include "formats/catalog_records.h"

#include <galley/core/byte_stream.h>
#include <galley_internal/formats/chunks.h>
#include <galley_internal/formats/cooked_file.h>

#include <algorithm>

namespace galley::fuzz {
namespace {

using Writable = std::span<std::uint8_t>;

/// None if `payload` is no sound container.
std::vector<Chunk> chunks_of(Bytes payload) {
    constexpr std::size_t count_at = 4, table_at = 16, row_size = 24;
    const Result<ChunkView> view = ChunkView::open(payload);
    std::vector<Chunk> chunks(view ? load<std::uint32_t>(&payload[count_at]) : 0);
    for (std::size_t i = 0; i < chunks.size(); ++i) {
        const auto tag = load<ChunkTag>(&payload[table_at + i * row_size]);
        chunks[i] = {tag, *view->find(tag)};
    }
    return chunks;
}

void mutate_payload(Buffer& payload, Mutator& mutator) {
    std::vector<Chunk> chunks = chunks_of(payload);
    if (chunks.empty() || mutator.one_in(16)) return mutator.change(payload);
    Chunk& chosen = mutator.pick(chunks);
    Buffer changed = to_buffer(chosen.bytes);
    mutator.change(changed);
    if (mutator.one_in(2)) changed.resize(chosen.bytes.size()); // since most hold whole records
    chosen.bytes = changed;
    // A sanitizer sees a read past a chunk's end only if that is the file's end too.
    if (mutator.one_in(2)) std::swap(chosen, chunks.back());
    payload = write_chunks(chunks);
}

void seal_buckets(Writable table) {
    using catalog_records::Bucket;
    for (std::size_t number = 0; number < table.size() / sizeof(Bucket); ++number) {
        std::uint8_t* const at = &table[number * sizeof(Bucket)];
        store(at, bucket_checksum(load<Bucket>(at), number));
    }
}

void seal_entries(Bytes order, Writable entries) {
    for (; order.size() >= 8; order = order.subspan(4)) {
        const auto [begin, end] = load<std::array<std::uint32_t, 2>>(order.data());
        if (end > entries.size() || !fits(begin, sizeof(catalog_records::Entry), end)) continue;
        store(&entries[begin],
              catalog_records::entry_checksum(entries.subspan(begin, end - begin)));
    }
}

/// By the layout in bundle_table.h.
void seal_bundle_table(Writable table) {
    constexpr std::size_t head_size = 16, row_size = 96, names_at = 88;
    if (table.size() < head_size) return;
    store(&table[8], checksum(table.first(8)));
    const auto count = load<std::uint64_t>(table.data());
    if (count > (table.size() - head_size) / row_size) return;
    const Bytes names = table.subspan(head_size + count * row_size);
    for (std::size_t i = 0; i < count; ++i) {
        const Writable row = table.subspan(head_size + i * row_size, row_size);
        const auto [offset, size] = load<std::array<std::uint32_t, 2>>(&row[names_at]);
        if (!fits(offset, size, names.size())) continue;
        store(row.data(), checksum(row.subspan(8)) ^ checksum(names.subspan(offset, size)));
    }
}

void seal_catalog(Writable payload) {
    const Result<ChunkView> chunks = ChunkView::open(payload);
    if (!chunks) return;
    const auto chunk = [&](ChunkTag tag) {
        const Bytes bytes = chunks->find(tag).value_or(payload.first(0));
        return payload.subspan(static_cast<std::size_t>(bytes.data() - payload.data()),
                               bytes.size());
    };
    seal_buckets(chunk("NAME"));
    seal_buckets(chunk("SRCE"));
    seal_entries(chunk("ORDR"), chunk("ENTR"));
    seal_bundle_table(chunk("BNDL"));
    if (const Writable head = chunk("HEAD"); head.size() >= sizeof(catalog_records::Head))
        store(head.data(), catalog_records::head_for(payload, head, chunk("TYPE")));
}

} // namespace

void mutate_cooked(Buffer& file, Mutator& mutator) {
    if (file.size() < payload_offset || mutator.one_in(32)) return mutator.change(file);
    Buffer payload = to_buffer(Bytes(file).subspan(payload_offset));
    mutate_payload(payload, mutator);
    file.resize(payload_offset);
    ByteWriter(file).raw(payload);
}

void mutate_catalog(Buffer& file, Mutator& mutator) {
    mutate_cooked(file, mutator);
    Result<CookedFile> cooked = CookedFile::open(file);
    if (!cooked || mutator.one_in(16)) return;
    seal_catalog(Writable(file).subspan(payload_offset));
    cooked->header.hash = sha256(cooked->payload);
    std::ranges::copy(encode(cooked->header), file.begin());
}

} // namespace galley::fuzz
