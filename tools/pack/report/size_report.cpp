#include "pack/report/size_report.h"

#include "os/disk.h"
#include "os/path.h"
#include "pack/report/packed_sizes.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>
#include <galley_internal/formats/bundle_table.h>

#include <algorithm>
#include <map>
#include <unordered_set>

namespace galley {
namespace {

using Sums = std::map<std::string_view, Sizes>;

std::vector<ReportedSum> largest_first(const Sums& sums) {
    std::vector<ReportedSum> list;
    list.reserve(sums.size());
    for (const auto& [name, sizes] : sums) list.push_back({std::string(name), sizes});
    std::ranges::stable_sort(list, std::greater(), [](const ReportedSum& sum) {
        return std::pair(sum.sizes.packed, sum.sizes.size);
    });
    return list;
}

void add_up(SizeReport& report) {
    Sums groups, types, folders, left_out;
    for (const ReportedAsset& asset : report.assets) {
        const CatalogEntry& entry = asset.entry;
        if (!asset.left_out.empty()) {
            left_out[asset.left_out] += {1, entry.stored_as == entry.address ? entry.size : 0};
            continue;
        }
        report.total.sizes += asset.sizes;
        groups[asset.group] += asset.sizes;
        types[entry.type.code.text()] += asset.sizes;
        const std::string_view source = entry.source;
        for (std::size_t end = source.find('/'); end != source.npos;
             end = source.find('/', end + 1))
            folders[source.substr(0, end + 1)] += asset.sizes;
    }
    report.groups = largest_first(groups);
    report.types = largest_first(types);
    report.folders = largest_first(folders);
    report.left_out = largest_first(left_out);
}

std::vector<Duplicate> duplicates_in(std::span<const ReportedAsset> assets) {
    std::map<std::uint32_t, Duplicate> by_payload;
    for (std::uint32_t i = 0; i < assets.size(); ++i) {
        const CatalogEntry& entry = assets[i].entry;
        if (assets[i].stored_by == unplanned || entry.stored_as != entry.address) continue;
        Duplicate& duplicate = by_payload[assets[i].stored_by];
        duplicate.size = entry.size;
        duplicate.assets.push_back(i);
    }
    std::vector<Duplicate> duplicates;
    for (auto& [payload, duplicate] : by_payload) {
        if (duplicate.assets.size() > 1) duplicates.push_back(std::move(duplicate));
    }
    std::ranges::stable_sort(duplicates, std::greater(), [](const Duplicate& duplicate) {
        return duplicate.size * (duplicate.assets.size() - 1);
    });
    return duplicates;
}

using SourceSet = std::unordered_set<std::string_view>;

SourceSet sources_referred_to(const CatalogView& catalog) {
    SourceSet sources;
    for (std::size_t i = 0; i < catalog.size(); ++i) {
        for (const CatalogEdge& edge : catalog.edges(i)) {
            const std::optional<std::size_t> target = catalog.find(edge.address);
            if (target && catalog.entry(*target).source != catalog.entry(i).source)
                sources.insert(catalog.entry(*target).source);
        }
    }
    return sources;
}

/// Those that a root reaches, and those that their group keeps out whatever refers to them.
SourceSet sources_accounted_for(const CatalogView& catalog, const PackPlan& plan) {
    SourceSet sources;
    for (std::size_t i = 0; i < catalog.size(); ++i) {
        const Fate fate = plan.entries[i].fate;
        if (fate == Fate::unreached || fate == Fate::for_tools) continue;
        const CatalogEntry entry = catalog.entry(i);
        // That a graph's `#shader` is not compiled says nothing of the graph.
        if (fate != Fate::uncompiled || entry.address.find('#') == std::string_view::npos)
            sources.insert(entry.source);
    }
    return sources;
}

std::vector<UnreferencedSource> sources_besides(const SourceSet& others,
                                                std::span<const ReportedAsset> assets) {
    std::map<std::string_view, UnreferencedSource> by_source;
    for (const ReportedAsset& asset : assets) {
        const CatalogEntry& entry = asset.entry;
        if (others.contains(entry.source)) continue;
        UnreferencedSource& source = by_source[entry.source];
        source.source = entry.source;
        source.size += entry.stored_as == entry.address ? entry.size : 0;
        source.ships |= asset.left_out.empty();
    }
    std::vector<UnreferencedSource> sources;
    sources.reserve(by_source.size());
    for (const auto& [uri, source] : by_source) sources.push_back(source);
    std::ranges::stable_sort(sources, std::greater(), &UnreferencedSource::size);
    return sources;
}

/// What each payload takes in the pack in `folder`. None if there is no pack that can be read: the
/// next one will replace it anyway.
std::map<Digest, std::uint64_t> sizes_when_last_packed(const std::string& folder) {
    const Result<Buffer> file = read_file(join_path(folder, catalog_file_name));
    const Result<CatalogView> catalog = file ? CatalogView::open(*file) : file.error();
    const auto sizes = catalog ? packed_sizes(folder, *catalog) : catalog.error();
    std::map<Digest, std::uint64_t> by_hash;
    for (std::size_t i = 0; sizes && i < sizes->size(); ++i)
        by_hash[catalog->entry(i).hash] += (*sizes)[i];
    return by_hash;
}

std::uint64_t size_of_catalog_in(const std::string& folder) {
    const Result<FileStatus> status = file_status(join_path(folder, catalog_file_name));
    return status && status->kind == FileKind::file ? status->stamp.size : 0;
}

} // namespace

Sizes& Sizes::operator+=(const Sizes& other) {
    assets += other.assets;
    size += other.size;
    packed += other.packed;
    return *this;
}

Result<SizeReport> report_on_project(const Project& project, const Flavor& flavor,
                                     const CatalogView& catalog) {
    GALLEY_LET(const PackPlan plan, plan_pack(project, catalog, {.variant = flavor.variant}));
    const auto last_sizes = sizes_when_last_packed(project.packed_folder(flavor));
    SizeReport report;
    report.assets.reserve(catalog.size());
    for (std::uint32_t i = 0; i < catalog.size(); ++i) {
        const PlannedEntry& planned = plan.entries[i];
        ReportedAsset& asset = report.assets.emplace_back(
            ReportedAsset{catalog.entry(i), plan.groups[planned.group].name});
        if (planned.fate != Fate::ships) {
            asset.left_out = reason_left_out(plan, planned);
            continue;
        }
        asset.needed_by = planned.from;
        asset.stored_by = plan.payloads[planned.payload].entry;
        asset.sizes.assets = 1;
        const auto last = last_sizes.find(asset.entry.hash);
        if (last == last_sizes.end()) ++report.not_yet_packed;
        if (asset.stored_by != i) continue;
        asset.sizes.size = asset.entry.size;
        asset.sizes.packed = last == last_sizes.end() ? asset.entry.size : last->second;
    }
    add_up(report);
    report.catalog_size = size_of_catalog_in(project.packed_folder(flavor));
    report.total.budget = project.packing.budget;
    for (ReportedSum& sum : report.groups)
        sum.budget = std::ranges::find(plan.groups, sum.name, &Group::name)->packing.budget;
    report.duplicates = duplicates_in(report.assets);
    report.unreferenced = sources_besides(
        project.roots.empty() ? sources_referred_to(catalog) : sources_accounted_for(catalog, plan),
        report.assets);
    return report;
}

Result<SizeReport> report_on_pack(const std::string& folder, const CatalogView& catalog) {
    if (catalog.reader().bundle_table().empty())
        return Error{ErrorCode::invalid, concat(folder, " is a cooked tree, and not a pack")};
    GALLEY_LET(const BundleTable bundles, BundleTable::open(catalog.reader().bundle_table()));
    GALLEY_LET(const std::vector<std::uint64_t> packed, packed_sizes(folder, catalog));
    SizeReport report;
    report.assets.reserve(catalog.size());
    std::map<Digest, std::uint32_t> first_with;
    for (std::uint32_t i = 0; i < catalog.size(); ++i) {
        const CatalogEntry entry = catalog.entry(i);
        GALLEY_LET(const BundleRecord bundle, bundles.find(entry.place.bundle));
        const std::uint32_t first = first_with.try_emplace(entry.hash, i).first->second;
        report.assets.push_back(
            {.entry = entry,
             .group = std::string(bundle.group.empty() ? default_group : bundle.group),
             .stored_by = first,
             .sizes = {1, first == i ? entry.size : 0, packed[i]}});
    }
    add_up(report);
    report.catalog_size = size_of_catalog_in(folder);
    report.duplicates = duplicates_in(report.assets);
    report.unreferenced = sources_besides(sources_referred_to(catalog), report.assets);
    return report;
}

} // namespace galley
