#include "runtime/remote_catalog.h"

#include "runtime/remote_download.h"

#include <galley/core/text.h>
#include <galley_internal/formats/catalog_view.h>
#include <galley_internal/formats/cooked_file.h>

#include <algorithm>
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
    std::set<std::string_view> lacking;
    for (const BundleRecord& bundle : ours) {
        if (bundle.remote) continue;
        installed.insert(bundle.name);
        lacking.insert(bundle.group);
    }
    for (const BundleRecord& bundle : theirs) {
        if (!bundle.remote && !installed.contains(bundle.name))
            return of_another_build(concat("it needs ", bundle.path(), ", which is not installed"));
        lacking.erase(bundle.group);
    }
    // A DLC's catalog, uploaded over the game's, needs nothing that is not installed.
    if (lacking.empty()) return {};
    const std::string_view group = lacking.begin()->empty() ? "default" : *lacking.begin();
    return of_another_build(concat("it lacks the installed group '", group, '\''));
}

/// A loader takes one version and one signature, and what was shipped shows which.
Result<void> check_formats(const CatalogView& catalog, const CatalogReader& shipped) {
    std::vector<AssetType> ours;
    for (std::size_t index = 0; index < shipped.size(); ++index) {
        GALLEY_LET(const CatalogRecord record, shipped.record(index));
        if (std::ranges::count(ours, record.entry.type) == 0) ours.push_back(record.entry.type);
    }
    for (std::size_t index = 0; index < catalog.size(); ++index) {
        const CatalogEntry entry = catalog.entry(index);
        if (std::ranges::count(ours, entry.type) == 0 &&
            std::ranges::count(ours, entry.type.code, &AssetType::code) != 0) {
            return of_another_build(
                concat(entry.address, " has another format of ", entry.type.code.text()));
        }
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
    GALLEY_TRY(check_formats(catalog, shipped.reader));
    return OpenCatalog{std::move(file), catalog.reader()};
}

Result<void> keep_catalog(const OpenCatalog& catalog, const CatalogReader& shipped,
                          WritableDirectory& cache) {
    const std::string name = cached_catalog_name(shipped);
    if (catalog.reader.hash() == shipped.hash()) return cache.remove(name);
    return cache.replace(name, catalog.file.bytes);
}

} // namespace galley
