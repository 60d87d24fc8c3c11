#include "runtime/remote_catalog.h"

#include "runtime/remote_download.h"

#include <galley/core/text.h>
#include <galley/formats/cooked_file.h>

#include <algorithm>
#include <map>
#include <set>

namespace galley {
namespace {

constexpr std::size_t largest_catalog = std::size_t{1} << 30;

class CatalogReceiver final : public Receiver {
public:
    CatalogReceiver(std::span<const OpenCatalog* const> known, FunctionRef<bool()> proceed)
        : known_(known), proceed_(proceed) {}

    void receive(std::uint64_t /*offset*/, Bytes bytes) override {
        const bool had_header = file.size() >= payload_offset;
        file.insert(file.end(), bytes.begin(), bytes.end());
        if (file.size() > largest_catalog) fault = Error{ErrorCode::limit, "it is over 1 GiB"};
        if (!had_header && file.size() >= payload_offset) look_at_header();
    }

    [[nodiscard]] bool wants_more() override {
        if (!fault && !proceed_()) fault = download_cancelled();
        return !fault && same == nullptr;
    }

    Buffer file;
    const OpenCatalog* same = nullptr;
    std::optional<Error> fault;

private:
    void look_at_header() {
        const Result<CookedFile> start = CookedFile::open(file);
        if (!start || start->header.type.code != catalog_type().code) {
            fault = Error{ErrorCode::invalid, "what came is no catalog"};
            return;
        }
        for (const OpenCatalog* catalog : known_) {
            if (catalog->reader.hash() == start->header.hash) same = catalog;
        }
    }

    std::span<const OpenCatalog* const> known_;
    FunctionRef<bool()> proceed_;
};

Result<std::vector<BundleRecord>> bundles_of(const CatalogReader& catalog) {
    if (catalog.bundle_table().empty()) return Error{ErrorCode::invalid, "it is not a pack's"};
    GALLEY_LET(const BundleTable table, BundleTable::open(catalog.bundle_table()));
    return table.records();
}

Error of_another_build(std::string_view why) {
    return {ErrorCode::unsupported, concat("it is for another build of the game: ", why)};
}

Result<void> check_bundles(const CatalogReader& catalog, const CatalogReader& shipped) {
    GALLEY_LET(const std::vector<BundleRecord> ours, bundles_of(shipped));
    GALLEY_LET(const std::vector<BundleRecord> theirs, bundles_of(catalog));
    std::set<Digest> installed;
    for (const BundleRecord& bundle : ours) {
        if (!bundle.remote) installed.insert(bundle.name);
    }
    for (const BundleRecord& bundle : theirs) {
        if (!bundle.remote && !installed.contains(bundle.name))
            return of_another_build(concat("it needs ", bundle.path(), ", which is not installed"));
    }
    return {};
}

Result<void> check_versions(const CatalogView& catalog, const CatalogReader& shipped) {
    std::map<TypeCode, std::uint16_t> versions;
    for (std::size_t index = 0; index < shipped.size(); ++index) {
        GALLEY_LET(const CatalogRecord record, shipped.record(index));
        std::uint16_t& version = versions[record.entry.type.code];
        version = std::max(version, record.entry.type.version);
    }
    for (std::size_t index = 0; index < catalog.size(); ++index) {
        const CatalogEntry entry = catalog.entry(index);
        const auto ours = versions.find(entry.type.code);
        if (ours != versions.end() && entry.type.version > ours->second)
            return of_another_build(concat(entry.address, " has a newer format"));
    }
    return {};
}

} // namespace

std::string cached_catalog_name(const CatalogReader& shipped) {
    return concat(shipped.hash().hex().substr(0, 32), ".catalog");
}

// It is read, not mapped, since Windows could not replace it then.
std::optional<OpenCatalog> cached_catalog(const CatalogReader& shipped, const Directory& cache) {
    const Result<std::unique_ptr<File>> file = cache.open(cached_catalog_name(shipped));
    if (!file) return std::nullopt;
    Result<Buffer> bytes = (*file)->read_all();
    if (!bytes) return std::nullopt;
    Result<OpenCatalog> catalog = OpenCatalog::open(share(*std::move(bytes)));
    if (!catalog || sha256(catalog->file.bytes.subspan(payload_offset)) != catalog->reader.hash() ||
        !check_bundles(catalog->reader, shipped))
        return std::nullopt;
    return *std::move(catalog);
}

Result<OpenCatalog> download_catalog(const OpenCatalog& shipped, const OpenCatalog& known,
                                     const Transport& transport, FunctionRef<bool()> proceed) {
    const std::array<const OpenCatalog*, 2> both = {&shipped, &known};
    CatalogReceiver receiver(both, proceed);
    const Result<void> got = transport.get(catalog_file_name, 0, receiver);
    if (receiver.same != nullptr) return *receiver.same;
    if (receiver.fault) return *receiver.fault;
    if (!got) return got.error();

    SharedBytes file = share(std::move(receiver.file));
    GALLEY_LET(const CatalogView catalog, CatalogView::open(file.bytes));
    GALLEY_TRY(check_bundles(catalog.reader(), shipped.reader));
    GALLEY_TRY(check_versions(catalog, shipped.reader));
    return OpenCatalog{std::move(file), catalog.reader()};
}

Result<void> keep_catalog(const OpenCatalog& catalog, const CatalogReader& shipped,
                          WritableDirectory& cache) {
    const std::string name = cached_catalog_name(shipped);
    if (catalog.reader.hash() == shipped.hash()) return cache.remove(name);
    return cache.replace(name, catalog.file.bytes);
}

} // namespace galley
