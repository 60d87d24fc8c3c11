#include <galley_internal/formats/catalog_view.h>

#include "formats/catalog_records.h"

#include <galley/core/byte_stream.h>
#include <galley_internal/core/uri.h>
#include <galley_internal/formats/chunks.h>
#include <galley_internal/formats/cooked_file.h>

#include <algorithm>

namespace galley {
namespace {

using namespace catalog_records;

using Found = std::optional<CatalogRecord>;

Error damaged(std::string_view fault) {
    return {ErrorCode::invalid, concat("damaged catalog: ", fault)};
}

template <class Record>
Result<Bytes> records(const ChunkView& chunks, ChunkTag tag) {
    GALLEY_LET(const auto array, chunks.array<Record>(tag));
    return bytes_of(array);
}

/// Shows `ends_search` each index below `entries` that `table` may have under `key`, until it says
/// so. False if the table is damaged.
template <class EndsSearch>
bool probe(Bytes table, std::size_t entries, std::uint64_t key, EndsSearch ends_search) {
    const std::size_t count = table.size() / sizeof(Bucket);
    std::size_t number = home_of(key, count);
    for (std::size_t step = 0; step < count; ++step) {
        const auto bucket = load<Bucket>(&table[number * sizeof(Bucket)]);
        if (bucket.checksum != bucket_checksum(bucket, number)) break;
        for (const Slot slot : bucket.slots) {
            if (slot.entry == 0) return true;
            if (slot.tag != tag_of(key) || slot.entry > entries) continue;
            if (ends_search(std::size_t{slot.entry} - 1)) return true;
        }
        if (++number == count) number = 0;
    }
    return false;
}

/// Shows `accept` each record that `table` may have under `key`, until it takes one.
template <class Accept>
Result<Found> search(const CatalogReader& catalog, Bytes table, std::uint64_t key, Accept accept) {
    Result<Found> found = Found();
    const auto ends_search = [&](std::size_t index) {
        Result<CatalogRecord> record = catalog.record(index);
        if (record && !accept(*record)) return false;
        found = record ? Result<Found>(Found(*record)) : std::move(record).error();
        return true;
    };
    if (probe(table, catalog.size(), key, ends_search)) return found;
    return damaged("its index does not match its checksum");
}

/// Reads a record up to its edges.
CatalogEntry read_entry(ByteReader& in, Bytes types) {
    const auto fixed = in.value<Entry>();
    if (fixed.type >= types.size() / sizeof(Type)) {
        in.fail();
        return {};
    }
    const auto type = load<Type>(&types[fixed.type * sizeof(Type)]);
    const std::string_view address = in.text();
    const std::string_view stored_as = in.text();
    return {.address = address,
            .stored_as = stored_as.empty() ? address : stored_as,
            .type = {type.code, type.version, type.signature},
            .hash = fixed.hash,
            .size = fixed.size,
            .labels = in.text(),
            .source = in.text(),
            .place = {fixed.bundle, fixed.position}};
}

CatalogEdge read_edge(ByteReader& in) {
    const auto type = in.value<TypeCode>();
    const auto kind = in.value<EdgeKind>();
    if (kind > EdgeKind::client_only) in.fail();
    return {in.text(), type, kind};
}

bool has_valid_addresses(const CatalogRecord& record) {
    const CatalogEntry& entry = record.entry;
    for (ByteReader in(record.encoded_edges); !in.rest().empty();) {
        if (!AssetUri::parse(read_edge(in).address)) return false;
    }
    return AssetUri::parse(entry.address) &&
           (entry.stored_as == entry.address || AssetUri::parse(entry.stored_as));
}

} // namespace

AssetType catalog_type() {
    return {"CAT", 1, sha256(bytes_of("chunks HEAD:16 TYPE:40 NAME:64 SRCE:64 ORDR:4 ENTR BNDL"))};
}

std::vector<CatalogEdge> CatalogRecord::edges() const {
    std::vector<CatalogEdge> edges;
    for (ByteReader in(encoded_edges); !in.rest().empty();) edges.push_back(read_edge(in));
    return edges;
}

Result<CatalogReader> CatalogReader::open(Bytes file) {
    GALLEY_LET(const CookedFile cooked, CookedFile::open(file));
    const AssetType ours = catalog_type();
    const AssetType& theirs = cooked.header.type;
    if (theirs.code != ours.code) return damaged("it is of another type");
    if (theirs.version != ours.version) {
        return Error{ErrorCode::unsupported,
                     concat("the catalog has format version ", theirs.version,
                            ", and this build reads version ", ours.version)};
    }
    if (theirs != ours) return damaged("its signature is not that of its version");
    GALLEY_LET(CatalogReader reader, open_payload(cooked.payload));
    reader.hash_ = cooked.header.hash;
    return reader;
}

Result<CatalogReader> CatalogReader::open_payload(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    CatalogReader reader;
    GALLEY_LET(const Bytes head, records<Head>(chunks, "HEAD"));
    GALLEY_LET(reader.types_, records<Type>(chunks, "TYPE"));
    if (head.empty() || load<Head>(head.data()) != head_for(payload, head, reader.types_))
        return damaged("its head does not match its checksum");
    GALLEY_LET(reader.by_address_, records<Bucket>(chunks, "NAME"));
    GALLEY_LET(reader.by_source_, records<Bucket>(chunks, "SRCE"));
    GALLEY_LET(reader.order_, records<std::uint32_t>(chunks, "ORDR"));
    if (reader.order_.empty()) return damaged("it has no list of entries");
    reader.entries_ = chunks.find("ENTR").value_or(Bytes());
    reader.bundles_ = chunks.find("BNDL").value_or(Bytes());
    reader.count_ = reader.order_.size() / sizeof(std::uint32_t) - 1;
    return reader;
}

/// Empty if that is no record's place.
Bytes CatalogReader::bytes_at(std::size_t index) const {
    const auto [begin, end] =
        load<std::array<std::uint32_t, 2>>(&order_[index * sizeof(std::uint32_t)]);
    if (end > entries_.size() || !fits(begin, sizeof(Entry), end)) return {};
    return entries_.subspan(begin, end - begin);
}

/// Nothing if the record is malformed. Its checksum is the caller's to check.
Found CatalogReader::decode(std::size_t index) const {
    ByteReader in(bytes_at(index));
    const CatalogRecord record = {index, read_entry(in, types_), in.rest()};
    while (!in.rest().empty()) read_edge(in);
    return in.ok() ? Found(record) : std::nullopt;
}

Result<CatalogRecord> CatalogReader::record(std::size_t index) const {
    const Bytes bytes = bytes_at(index);
    if (bytes.empty() || load<std::uint64_t>(bytes.data()) != entry_checksum(bytes))
        return damaged(concat("entry ", index, " does not match its checksum"));
    if (const Found decoded = decode(index)) return *decoded;
    return damaged(concat("entry ", index, " is malformed"));
}

Result<Found> CatalogReader::find(std::string_view address) const {
    return search(*this, by_address_, address_key(address),
                  [&](const CatalogRecord& record) { return record.entry.address == address; });
}

Result<Found> CatalogReader::find_source(std::string_view uri) const {
    Found similar;
    const auto is_exact = [&](const CatalogRecord& record) {
        if (record.entry.source == uri) return true;
        if (!similar && ascii_lower(record.entry.source) == ascii_lower(uri)) similar = record;
        return false;
    };
    GALLEY_LET(const Found exact, search(*this, by_source_, source_key(uri), is_exact));
    return exact ? exact : similar;
}

Result<CatalogView> CatalogView::open(Bytes file) {
    GALLEY_LET(const CatalogReader reader, CatalogReader::open(file));
    if (sha256(file.subspan(payload_offset)) != reader.hash())
        return damaged("its hash does not match");
    const CatalogView view(reader);
    std::string_view previous;
    for (std::size_t i = 0; i < reader.size(); ++i) {
        GALLEY_LET(const CatalogRecord record, reader.record(i));
        if (!has_valid_addresses(record)) return damaged(concat("entry ", i, " is malformed"));
        if (record.entry.address <= previous) return damaged("it is out of order");
        previous = record.entry.address;
        if (view.find(previous) != i) return damaged(concat("its index lacks entry ", i));
    }
    return view;
}

std::optional<std::size_t> CatalogView::find(std::string_view address) const {
    std::optional<std::size_t> found;
    probe(reader_.by_address_, size(), address_key(address), [&](std::size_t index) {
        ByteReader in(reader_.bytes_at(index));
        in.raw(sizeof(Entry));
        if (in.text() == address) found = index;
        return found.has_value();
    });
    return found;
}

CatalogEntry CatalogView::entry(std::size_t index) const {
    ByteReader in(reader_.bytes_at(index));
    return read_entry(in, reader_.types_);
}

std::vector<CatalogEdge> CatalogView::edges(std::size_t index) const {
    ByteReader in(reader_.bytes_at(index));
    return CatalogRecord{index, read_entry(in, reader_.types_), in.rest()}.edges();
}

} // namespace galley
