#include "pack/report/packed_sizes.h"

#include "os/path.h"
#include "pack/bundle_file.h"

#include <galley_internal/formats/bundle_table.h>

#include <cmath>
#include <map>
#include <set>

namespace galley {
namespace {

struct Share {
    std::size_t entry;
    std::uint64_t position;
    std::uint64_t size;
    double weight = 0;
};

/// Weighs each share by its part of the blocks that it lies in.
Result<void> weigh_by_blocks(const std::string& path, std::span<Share> shares) {
    GALLEY_LET(const BundleFile file, BundleFile::open(path));
    const BundleIndex& index = file.index();
    std::vector<double> stored(index.runs().size());
    for (std::size_t run = 0; run < stored.size(); ++run) {
        for (const BundleBlock& block : index.blocks_of(run)) stored[run] += block.stored_size;
    }
    for (Share& share : shares) {
        if (share.size == 0) continue;
        GALLEY_LET(const std::size_t run, index.locate(share.position, share.size));
        share.weight = stored[run] * static_cast<double>(share.size) /
                       static_cast<double>(index.runs()[run].size);
    }
    return {};
}

/// Rounds the running sum and not each part, so that nothing is lost.
void divide(std::uint64_t whole, std::span<const Share> shares, std::span<std::uint64_t> sizes) {
    double all = 0;
    for (const Share& share : shares) all += share.weight;
    double passed = 0;
    std::uint64_t given = 0;
    for (const Share& share : shares) {
        passed += share.weight;
        const double due = all > 0 ? passed / all * static_cast<double>(whole) : 0;
        const std::uint64_t until =
            &share == &shares.back() ? whole : static_cast<std::uint64_t>(std::round(due));
        sizes[share.entry] = until - std::exchange(given, until);
    }
}

} // namespace

Result<std::vector<std::uint64_t>> packed_sizes(const std::string& folder,
                                                const CatalogView& catalog) {
    std::map<std::uint32_t, std::vector<Share>> by_bundle;
    std::set<std::pair<BundlePlace, std::uint64_t>> seen;
    for (std::size_t i = 0; i < catalog.size(); ++i) {
        const CatalogEntry entry = catalog.entry(i);
        if (!seen.emplace(entry.place, entry.size).second) continue;
        by_bundle[entry.place.bundle].push_back(
            {i, entry.place.position, entry.size, static_cast<double>(entry.size)});
    }
    GALLEY_LET(const BundleTable table, BundleTable::open(catalog.reader().bundle_table()));
    std::vector<std::uint64_t> sizes(catalog.size());
    for (auto& [id, shares] : by_bundle) {
        GALLEY_LET(const BundleRecord bundle, table.find(id));
        const Result<void> weighed = weigh_by_blocks(join_path(folder, bundle.path()), shares);
        // An install lacks its remote bundles. Their assets stay weighed by their own sizes.
        if (!weighed && !(bundle.remote && weighed.error().code == ErrorCode::not_found))
            return weighed.error();
        divide(bundle.size, shares, sizes);
    }
    return sizes;
}

} // namespace galley
