#include <galley/formats/catalog.h>

#include <galley/core/byte_stream.h>
#include <galley/core/text.h>
#include <galley/core/uri.h>
#include <galley/formats/chunks.h>
#include <galley/formats/cooked_file.h>

#include <algorithm>
#include <limits>

namespace galley {
namespace {

/// A run of characters or of records in another chunk.
struct Run {
    std::uint32_t first;
    std::uint32_t count;
};

struct TypeRecord {
    Digest signature;
    std::uint16_t version;
    TypeCode code;
    std::array<std::uint8_t, 3> zero;
};

struct EntryRecord {
    Digest hash;
    std::uint64_t size;
    Run address;
    Run stored_as;
    Run labels;
    Run edges;
    std::uint32_t type;
    std::uint32_t zero;
};

struct EdgeRecord {
    Run address;
    TypeCode type;
    EdgeKind kind;
};

static_assert(sizeof(TypeRecord) == 40 && sizeof(EntryRecord) == 80 && sizeof(EdgeRecord) == 12);

template <class Record>
Record record_at(Bytes chunk, std::size_t index) {
    return load<Record>(chunk.data() + index * sizeof(Record));
}

std::string_view text_at(Bytes text, Run run) {
    return text_of(text.subspan(run.first, run.count));
}

Run append_text(Buffer& chunk, std::string_view text) {
    const Run run = {static_cast<std::uint32_t>(chunk.size()),
                     static_cast<std::uint32_t>(text.size())};
    ByteWriter(chunk).raw(bytes_of(text));
    return run;
}

bool within(Run run, std::size_t total) {
    return fits(run.first, run.count, total);
}

bool is_address(Bytes text, Run run) {
    return within(run, text.size()) && AssetUri::parse(text_at(text, run));
}

template <class Record>
Result<Bytes> records(const ChunkView& chunks, ChunkTag tag) {
    GALLEY_LET(const auto array, chunks.array<Record>(tag));
    return bytes_of(array);
}

std::optional<std::size_t> find_entry(Bytes entries, Bytes text, std::string_view address) {
    std::size_t low = 0;
    std::size_t high = entries.size() / sizeof(EntryRecord);
    while (low < high) {
        const std::size_t middle = low + (high - low) / 2;
        const Run run = record_at<EntryRecord>(entries, middle).address;
        if (!within(run, text.size())) break;
        const int order = text_at(text, run).compare(address);
        if (order == 0) return middle;
        if (order < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return std::nullopt;
}

Error damaged(std::string_view fault) {
    return {ErrorCode::invalid, concat("damaged catalog: ", fault)};
}

} // namespace

AssetType catalog_type() {
    return {"CAT", 1, sha256(bytes_of("chunks TYPE:40 ENTR:80 EDGE:12 TEXT SRCE:8 STXT"))};
}

Result<CatalogView> CatalogView::open(Bytes file) {
    GALLEY_LET(const CookedFile cooked, CookedFile::open(file));
    if (cooked.header.type.code != catalog_type().code) return damaged("it is of another type");
    if (cooked.header.type != catalog_type()) {
        return Error{ErrorCode::unsupported,
                     concat("the catalog has format version ", cooked.header.type.version,
                            ", and this build reads version ", catalog_type().version)};
    }
    if (sha256(cooked.payload) != cooked.header.hash) return damaged("its hash does not match");

    GALLEY_LET(const ChunkView chunks, ChunkView::open(cooked.payload));
    CatalogView view;
    GALLEY_LET(view.types_, records<TypeRecord>(chunks, "TYPE"));
    GALLEY_LET(view.entries_, records<EntryRecord>(chunks, "ENTR"));
    GALLEY_LET(view.edges_, records<EdgeRecord>(chunks, "EDGE"));
    GALLEY_LET(view.text_, records<char>(chunks, "TEXT"));
    GALLEY_LET(view.sources_, records<Run>(chunks, "SRCE"));
    GALLEY_LET(view.source_text_, records<char>(chunks, "STXT"));
    view.count_ = view.entries_.size() / sizeof(EntryRecord);
    GALLEY_TRY(view.check());
    return view;
}

Result<void> CatalogView::check() const {
    const std::size_t edge_count = edges_.size() / sizeof(EdgeRecord);
    for (std::size_t i = 0; i < edge_count; ++i) {
        const auto edge = record_at<EdgeRecord>(edges_, i);
        if (!is_address(text_, edge.address) || edge.kind > EdgeKind::client_only) {
            return damaged(concat("edge ", i, " is malformed"));
        }
    }
    if (!sources_.empty() && sources_.size() != count_ * sizeof(Run)) {
        return damaged("its sources and entries differ in number");
    }
    std::string_view previous;
    for (std::size_t i = 0; i < count_; ++i) {
        const auto entry = record_at<EntryRecord>(entries_, i);
        if (!is_address(text_, entry.address) || !is_address(text_, entry.stored_as) ||
            !within(entry.labels, text_.size()) || !within(entry.edges, edge_count) ||
            entry.type >= types_.size() / sizeof(TypeRecord) ||
            (!sources_.empty() && !within(record_at<Run>(sources_, i), source_text_.size()))) {
            return damaged(concat("entry ", i, " is malformed"));
        }
        if (text_at(text_, entry.address) <= previous) return damaged("it is out of order");
        previous = text_at(text_, entry.address);
    }
    return {};
}

std::optional<std::size_t> CatalogView::find(std::string_view address) const {
    return find_entry(entries_, text_, address);
}

CatalogEntry CatalogView::entry(std::size_t index) const {
    const auto entry = record_at<EntryRecord>(entries_, index);
    const auto type = record_at<TypeRecord>(types_, entry.type);
    return {.address = text_at(text_, entry.address),
            .stored_as = text_at(text_, entry.stored_as),
            .type = {type.code, type.version, type.signature},
            .hash = entry.hash,
            .size = entry.size,
            .labels = text_at(text_, entry.labels),
            .source = sources_.empty() ? std::string_view()
                                       : text_at(source_text_, record_at<Run>(sources_, index))};
}

std::vector<CatalogEdge> CatalogView::edges(std::size_t index) const {
    const Run run = record_at<EntryRecord>(entries_, index).edges;
    std::vector<CatalogEdge> edges;
    edges.reserve(run.count);
    for (std::size_t i = 0; i < run.count; ++i) {
        const auto edge = record_at<EdgeRecord>(edges_, run.first + i);
        edges.push_back({text_at(text_, edge.address), edge.type, edge.kind});
    }
    return edges;
}

CatalogWriter::CatalogWriter(std::size_t expected_entries) {
    constexpr std::size_t usual_name = 64;
    entries_.reserve(expected_entries * sizeof(EntryRecord));
    sources_.reserve(expected_entries * sizeof(Run));
    text_.reserve(expected_entries * usual_name * 2);
    source_text_.reserve(expected_entries * usual_name);
}

void CatalogWriter::add(const CatalogEntry& entry, std::span<const CatalogEdge> edges) {
    auto type = std::ranges::find(types_, entry.type);
    if (type == types_.end()) type = types_.insert(type, entry.type);

    const Run address = append_text(text_, entry.address);
    const bool is_alias = entry.stored_as != entry.address;
    ByteWriter(entries_).value(
        EntryRecord{.hash = entry.hash,
                    .size = entry.size,
                    .address = address,
                    .stored_as = is_alias ? append_text(text_, entry.stored_as) : address,
                    .labels = append_text(text_, entry.labels),
                    .edges = {static_cast<std::uint32_t>(edges_.size() / sizeof(EdgeRecord)),
                              static_cast<std::uint32_t>(edges.size())},
                    .type = static_cast<std::uint32_t>(type - types_.begin()),
                    .zero = 0});
    ByteWriter(sources_).value(append_text(source_text_, entry.source));
    for (const CatalogEdge& edge : edges) {
        ByteWriter(edges_).value(
            EdgeRecord{append_text(text_, edge.address), edge.type, edge.kind});
    }
}

Result<Buffer> CatalogWriter::finish() const {
    if (std::max(text_.size(), source_text_.size()) > std::numeric_limits<std::uint32_t>::max()) {
        return Error{ErrorCode::limit, "a catalog's addresses may not take more than 4 GiB"};
    }
    std::vector<TypeRecord> types;
    types.reserve(types_.size());
    for (const AssetType& type : types_)
        types.push_back({type.signature, type.version, type.code, {}});
    const Chunk chunks[] = {{"TYPE", bytes_of(std::span(types))},
                            {"ENTR", entries_},
                            {"EDGE", edges_},
                            {"TEXT", text_},
                            {"SRCE", sources_},
                            {"STXT", source_text_}};
    return write_chunks(chunks);
}

Result<CatalogAmender> CatalogAmender::open(std::span<std::uint8_t> payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    GALLEY_LET(const Bytes entries, records<EntryRecord>(chunks, "ENTR"));
    GALLEY_LET(const Bytes text, records<char>(chunks, "TEXT"));
    if (entries.empty()) return CatalogAmender({}, text);
    const auto start = static_cast<std::size_t>(entries.data() - payload.data());
    return CatalogAmender(payload.subspan(start, entries.size()), text);
}

void CatalogAmender::set(std::string_view address, const Digest& hash, std::uint64_t size) {
    const std::optional<std::size_t> index = find_entry(entries_, text_, address);
    if (!index) return;
    auto entry = record_at<EntryRecord>(entries_, *index);
    entry.hash = hash;
    entry.size = size;
    store(&entries_[*index * sizeof entry], entry);
}

} // namespace galley
