#include "formats/catalog_records.h"

#include <galley/core/byte_stream.h>
#include <galley_internal/formats/catalog_view.h>
#include <galley_internal/formats/catalog_writer.h>
#include <galley_internal/formats/chunks.h>
#include <galley_internal/formats/cooked_file.h>

#include <algorithm>

namespace galley {
namespace {

using namespace catalog_records;

std::vector<Bucket> hash_table(std::span<const std::pair<std::uint64_t, std::uint32_t>> keys) {
    constexpr std::size_t keys_a_bucket = 5; // of seven: few spill, and a free slot always remains
    std::vector<Bucket> buckets(keys.size() / keys_a_bucket + 1);
    for (const auto& [key, index] : keys) {
        std::size_t number = home_of(key, buckets.size());
        while (buckets[number].slots.back().entry != 0) number = (number + 1) % buckets.size();
        *std::ranges::find(buckets[number].slots, 0U, &Slot::entry) = {tag_of(key), index + 1};
    }
    for (std::size_t number = 0; number < buckets.size(); ++number)
        buckets[number].checksum = bucket_checksum(buckets[number], number);
    return buckets;
}

void seal(std::span<std::uint8_t> record) {
    store(record.data(), entry_checksum(record));
}

/// The bytes of `whole` that `part` views.
std::span<std::uint8_t> writable(std::span<std::uint8_t> whole, Bytes part) {
    return whole.subspan(static_cast<std::size_t>(part.data() - whole.data()), part.size());
}

} // namespace

CatalogWriter::CatalogWriter(std::size_t expected_entries) {
    constexpr std::size_t usual_record = 192;
    entries_.reserve(expected_entries * usual_record);
    order_.reserve(expected_entries + 1);
    address_keys_.reserve(expected_entries);
    source_keys_.reserve(expected_entries);
}

void CatalogWriter::add(const CatalogEntry& entry, std::span<const CatalogEdge> edges) {
    auto type = std::ranges::find(types_, entry.type);
    if (type == types_.end()) type = types_.insert(type, entry.type);

    const std::size_t start = entries_.size();
    ByteWriter out(entries_);
    out.value(Entry{.checksum = 0,
                    .hash = entry.hash,
                    .size = entry.size,
                    .position = entry.place.position,
                    .bundle = entry.place.bundle,
                    .type = static_cast<std::uint32_t>(type - types_.begin())});
    out.text(entry.address);
    out.text(entry.stored_as == entry.address ? "" : entry.stored_as);
    out.text(entry.labels);
    out.text(entry.source);
    for (const CatalogEdge& edge : edges) {
        out.value(edge.type);
        out.value(edge.kind);
        out.text(edge.address);
    }
    seal(std::span(entries_).subspan(start));

    const auto index = static_cast<std::uint32_t>(address_keys_.size());
    order_.push_back(static_cast<std::uint32_t>(entries_.size()));
    address_keys_.emplace_back(address_key(entry.address), index);
    if (!entry.source.empty() && entry.address.find('#') == std::string_view::npos)
        source_keys_.emplace_back(source_key(entry.source), index);
}

Result<Buffer> CatalogWriter::finish(Bytes bundle_table) const {
    if (entries_.size() > UINT32_MAX)
        return Error{ErrorCode::limit, "a catalog's entries may not take more than 4 GiB"};
    std::vector<Type> type_records;
    type_records.reserve(types_.size());
    for (const AssetType& type : types_)
        type_records.push_back({type.signature, type.version, type.code, {}});
    const Bytes types = bytes_of(std::span(type_records));
    const std::vector<Bucket> by_address = hash_table(address_keys_);
    const std::vector<Bucket> by_source = hash_table(source_keys_);
    const std::array<std::uint8_t, sizeof(Head)> blank_head = {};
    const Chunk chunks[] = {{"HEAD", blank_head},
                            {"TYPE", types},
                            {"NAME", bytes_of(std::span(by_address))},
                            {"SRCE", bytes_of(std::span(by_source))},
                            {"ORDR", bytes_of(std::span(order_))},
                            {"ENTR", entries_},
                            {"BNDL", bundle_table}};
    Buffer payload = write_chunks(chunks);

    GALLEY_LET(const ChunkView written, ChunkView::open(payload));
    GALLEY_LET(const auto heads, written.array<Head>("HEAD"));
    const Bytes head = bytes_of(heads);
    store(writable(payload, head).data(), head_for(payload, head, types));
    return payload;
}

Result<Buffer> CatalogWriter::finish_file(Bytes bundle_table) const {
    GALLEY_LET(Buffer file, finish(bundle_table));
    const auto header = encode({.type = catalog_type(), .hash = sha256(file)});
    file.insert(file.begin(), header.begin(), header.end());
    return file;
}

Result<CatalogAmender> CatalogAmender::open(std::span<std::uint8_t> payload) {
    GALLEY_LET(const CatalogReader reader, CatalogReader::open_payload(payload));
    return CatalogAmender(payload, reader);
}

void CatalogAmender::set(std::string_view address, const Digest& hash, std::uint64_t size) {
    const auto found = reader_.find(address);
    const std::optional<CatalogRecord> old = found ? *found : std::nullopt;
    if (!old) return;
    const std::span<std::uint8_t> record = writable(payload_, reader_.bytes_at(old->index));
    auto entry = load<Entry>(record.data());
    entry.hash = hash;
    entry.size = size;
    store(record.data(), entry);
    seal(record);
}

} // namespace galley
