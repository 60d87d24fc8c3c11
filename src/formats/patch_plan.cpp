#include <galley_internal/formats/patch_plan.h>

#include <galley/core/text.h>
#include <galley_internal/formats/catalog_view.h>

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

namespace galley {
namespace {

/// Puts the payloads of `planned` in order, each once, and describes the run by them.
Result<void> settle(RunToWrite& planned, const PackedBuild& build) {
    std::vector<PayloadToWrite>& payloads = planned.payloads;
    std::sort(payloads.begin(), payloads.end(), [](const auto& a, const auto& b) {
        return std::tie(a.position, a.size, a.entry) < std::tie(b.position, b.size, b.entry);
    });
    const auto is_same = [](const PayloadToWrite& a, const PayloadToWrite& b) {
        return a.position == b.position && a.size == b.size && a.hash == b.hash;
    };
    payloads.erase(std::unique(payloads.begin(), payloads.end(), is_same), payloads.end());

    std::vector<BundleItem> items;
    items.reserve(payloads.size());
    for (const PayloadToWrite& payload : payloads) {
        const std::uint64_t offset = run_offset_of(payload.position);
        // A wider gap would have to be filled with zeros, which no progress accounts for.
        if (offset != bundle_padded(planned.run.size) || !fits(offset, payload.size, INT64_MAX)) {
            return Error{ErrorCode::invalid,
                         concat("damaged catalog: ", build.catalog().entry(payload.entry).address,
                                " does not fit in its bundle")};
        }
        planned.run.size = offset + payload.size;
        items.push_back({.hash = payload.hash, .size = payload.size});
    }
    planned.run.content = run_content(items);
    return {};
}

/// The bundles to write, with their payloads as the catalog has them.
std::vector<BundleToWrite> gather(const PackedBuild& from, const PackedBuild& to) {
    std::unordered_set<std::string> files;
    for (const BundleRecord& bundle : from.bundles()) files.insert(bundle.path());

    constexpr std::size_t unwanted = SIZE_MAX;
    std::vector<BundleToWrite> plan;
    std::unordered_map<std::uint32_t, std::size_t> bundle_indices;
    std::unordered_map<std::uint64_t, std::size_t> run_indices;
    for (std::size_t index = 0; index < to.catalog().size(); ++index) {
        const CatalogEntry entry = to.catalog().entry(index);
        const auto [bundle, is_first] = bundle_indices.try_emplace(entry.place.bundle, unwanted);
        if (is_first) {
            const BundleRecord& record = to.bundle_of(entry);
            if (record.remote || !files.insert(record.path()).second) continue;
            bundle->second = plan.size();
            plan.push_back({.record = &record});
        }
        if (bundle->second == unwanted) continue;

        std::vector<RunToWrite>& runs = plan[bundle->second].runs;
        const std::uint32_t key = run_key_of(entry.place.position);
        const auto [run, is_new] =
            run_indices.try_emplace(std::uint64_t{entry.place.bundle} << 32 | key, runs.size());
        if (is_new) runs.push_back({.run = {.key = key}});
        runs[run->second].payloads.push_back({index, entry.hash, entry.size, entry.place.position});
    }
    return plan;
}

} // namespace

Result<PackedBuild> PackedBuild::open(Buffer file) {
    SharedBytes shared = share(std::move(file));
    GALLEY_LET(const CatalogView catalog, CatalogView::open(shared.bytes));
    if (catalog.reader().bundle_table().empty())
        return Error{ErrorCode::wrong_type, "the catalog is that of a loose tree, not of a pack"};
    GALLEY_LET(const BundleTable table, BundleTable::open(catalog.reader().bundle_table()));
    GALLEY_LET(std::vector<BundleRecord> bundles, table.records());
    // A game finds them by a binary search.
    if (std::ranges::adjacent_find(bundles, std::greater_equal(), &BundleRecord::id) !=
        bundles.end()) {
        return Error{ErrorCode::invalid, "damaged catalog: the ids of its bundles do not rise"};
    }
    for (std::size_t index = 0; index < catalog.size(); ++index) {
        const CatalogEntry entry = catalog.entry(index);
        if (!std::ranges::binary_search(bundles, entry.place.bundle, {}, &BundleRecord::id)) {
            return Error{ErrorCode::invalid,
                         concat("damaged catalog: ", entry.address, " is in no bundle")};
        }
    }
    return PackedBuild(std::move(shared), catalog, std::move(bundles));
}

const BundleRecord& PackedBuild::bundle_of(const CatalogEntry& entry) const {
    return *std::ranges::lower_bound(bundles_, entry.place.bundle, {}, &BundleRecord::id);
}

Result<std::vector<BundleToWrite>> plan_patch(const PackedBuild& from, const PackedBuild& to) {
    std::unordered_map<Digest, InstalledPlace, DigestHash> held(from.catalog().size());
    for (std::size_t index = 0; index < from.catalog().size(); ++index) {
        const CatalogEntry entry = from.catalog().entry(index);
        const BundleRecord& bundle = from.bundle_of(entry);
        if (!bundle.remote)
            held.try_emplace(entry.hash, InstalledPlace{&bundle, entry.place.position});
    }

    std::vector<BundleToWrite> plan = gather(from, to);
    for (BundleToWrite& bundle : plan) {
        for (RunToWrite& run : bundle.runs) {
            GALLEY_TRY(settle(run, to));
            for (PayloadToWrite& payload : run.payloads) {
                if (const auto found = held.find(payload.hash); found != held.end())
                    payload.held = found->second;
            }
        }
        for (const RunToWrite& run : bundle.runs) {
            for (const PayloadToWrite& payload : run.payloads)
                held.try_emplace(payload.hash, InstalledPlace{bundle.record, payload.position});
        }
    }
    return plan;
}

} // namespace galley
