#include "runtime/load_staging.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

constexpr Priority reload_priority = Priority::high;

void point_at(Version& version, const Listed& listing) {
    version.source = *listing.source;
    version.index = static_cast<std::uint32_t>(listing.record.index);
}

void plan_read(Version& version, const Listed& listing, ByteRange range) {
    const CatalogEntry& entry = listing.record.entry;
    point_at(version, listing);
    version.range = range;
    version.is_far = version.source->is_far(entry);
    // A bundle has its payloads in the order of the catalog, and so has a folder its files.
    version.place = (std::uint64_t{version.index} << 32) + (range.offset >> 8);
}

void refuse(Version& version, Error cause) {
    version.stage = Version::Stage::read;
    version.fail(std::move(cause));
}

bool is_mapped(const Payload& payload) {
    return payload.block().empty() && !payload.bytes().empty();
}

} // namespace

HeldAsset& Staging::request(std::string_view address, const AnyLoader* loader, Priority priority) {
    if (loader && !last_was_new_) return request(address, *loader, nullptr, priority);
    // New ones come in runs, and for them the two look-ups can wait for memory at the same time.
    parts_.held.prepare(address);
    const Result<Listed> listing = parts_.sources.find(address);
    return request(address, loader ? *loader : loader_for(address, listing), &listing, priority);
}

HeldAsset& Staging::request(const Listed& listing, Priority priority) {
    const Result<Listed> found = listing;
    const std::string_view address = listing.record.entry.address;
    return request(address, loader_for(address, found), &found, priority);
}

HeldAsset& Staging::request(std::string_view address, const AnyLoader& loader,
                            const Result<Listed>* listing, Priority priority) {
    const auto [asset, is_new] = parts_.held.hold(address, loader);
    last_was_new_ = is_new;
    if (!is_new) {
        raise(*asset, priority);
        return *asset;
    }
    if (feed_) feed_->note_request(address);
    if (listing) {
        stage(*asset, *listing, plan(*asset, *listing, priority), priority);
    } else {
        unstaged_.emplace_back(asset, priority);
    }
    stage_needs();
    group(*asset);
    parts_.reads.start_early();
    return *asset;
}

HeldAsset& Staging::request_range(std::string_view address, const Result<Listed>& listing,
                                  ByteRange range, Priority priority) {
    HeldAsset& asset = parts_.held.hold_unlisted(address, parts_.held.loaders().of_ranges());
    Version& version = parts_.held.add_version(asset, {}, priority);
    if (!listing) {
        refuse(version, listing.error());
    } else if (const std::uint64_t size = listing->record.entry.size;
               !fits(range.offset, range.size, size)) {
        refuse(version,
               {ErrorCode::invalid, concat(counted(range.size, "byte"), " from ", range.offset,
                                           " on were asked for, and it has ", size)});
    } else {
        plan_read(version, *listing, range);
    }
    group(asset);
    return asset;
}

void Staging::retry_range(HeldAsset& asset) {
    const Version& failed = *asset.next;
    const std::shared_ptr<const ContentSource> source = failed.source;
    if (!source) return; // the request itself was refused
    const Result<CatalogRecord> record = failed.record();
    if (!record) return;
    const ByteRange range = failed.range;
    plan_read(parts_.held.add_version(asset, {}, failed.priority), {&source, *record}, range);
    asset.has_failed = false; // an event would name the whole asset
    asset.state.store(detail::LoadState::loading, std::memory_order_relaxed);
    group(asset);
}

void Staging::group(HeldAsset& asset) const {
    parts_.groups.add(*asset.next, [&](Version& leader) { parts_.outcomes.settle(leader); });
}

/// For a request that names no type. An address that has gone may still be held with its old data.
const AnyLoader& Staging::loader_for(std::string_view address, const Result<Listed>& listing) {
    Loaders& loaders = parts_.held.loaders();
    if (listing) return loaders.of_type(listing->record.entry.type.code);
    const AnyLoader* loader = &loaders.of_type(any_type);
    parts_.held.each_at(address, [&](const HeldAsset& asset) {
        const bool is_usual = asset.loader == &loaders.of_type(asset.loader->type.code);
        if (asset.current && is_usual && asset.loader->type.code != any_type) loader = asset.loader;
    });
    return *loader;
}

HeldAsset& Staging::hold(std::string_view address, const AnyLoader& loader, Priority priority) {
    const auto [asset, is_new] = parts_.held.hold(address, loader);
    if (is_new) {
        if (feed_) feed_->note_request(address);
        unstaged_.emplace_back(asset, priority);
    }
    return *asset;
}

/// Holds what `asset` needs as `targets_`, and says whether it is an alias of that.
Result<bool> Staging::plan(const HeldAsset& asset, const Result<Listed>& listing,
                           Priority priority) {
    targets_.clear();
    if (!listing) return listing.error();
    const CatalogEntry& entry = listing->record.entry;
    Loaders& loaders = parts_.held.loaders();
    if (asset.loader->type.code == any_type) {
        if (asset.loader != &loaders.of_type(any_type))
            return Error{ErrorCode::invalid, "its loader must name one type, and not any"};
        // It was missing at first. Refs may rely on the type that it has had since.
        const AnyLoader& loader =
            asset.current ? *asset.content().loader : loaders.of_type(entry.type.code);
        if (&loader == asset.loader) return Error{ErrorCode::invalid, "it has no type"};
        targets_.push_back(&hold(entry.address, loader, priority));
        return true;
    }
    GALLEY_TRY(check_type(asset.loader->type, entry.type));
    if (entry.stored_as != entry.address) {
        // A pack may have left the other out, or a mod have made something else of it.
        const Result<Listed> other = parts_.sources.find(entry.stored_as);
        if (other && other->record.entry.stored_as == entry.stored_as &&
            other->record.entry.type == entry.type) {
            targets_.push_back(&hold(entry.stored_as, *asset.loader, priority));
            return true;
        }
    }
    if (listing->record.encoded_edges.empty()) return false;
    for (const CatalogEdge& edge : listing->record.edges()) {
        if (edge.kind == EdgeKind::soft || (edge.kind == EdgeKind::client_only && headless_))
            continue;
        const AnyLoader& loader = edge.type == any_type
                                      ? loader_for(edge.address, parts_.sources.find(edge.address))
                                      : loaders.of_type(edge.type);
        targets_.push_back(&hold(edge.address, loader, priority));
    }
    return false;
}

/// After `plan`.
void Staging::stage(HeldAsset& asset, const Result<Listed>& listing, const Result<bool>& is_alias,
                    Priority priority) {
    Version& version = parts_.held.add_version(asset, targets_, priority);
    if (!asset.current) asset.state.store(detail::LoadState::loading, std::memory_order_relaxed);
    if (!is_alias) return refuse(version, is_alias.error());
    for (HeldAsset* target : targets_) raise(*target, priority);
    if (*is_alias) {
        point_at(version, *listing);
        version.is_alias = true;
        version.stage = Version::Stage::read;
        return;
    }
    const std::uint64_t size = listing->record.entry.size;
    plan_read(version, *listing,
              {0, asset.loader->head_size ? std::min<std::uint64_t>(size, first_head_size) : size});
}

void Staging::stage_needs() {
    while (!unstaged_.empty()) {
        const auto [asset, priority] = unstaged_.back();
        unstaged_.pop_back();
        const Result<Listed> listing = parts_.sources.find(asset->address());
        stage(*asset, listing, plan(*asset, listing, priority), priority);
    }
}

/// After `plan`.
bool Staging::is_as_planned(const Version& version, const Listed& listing, bool is_alias) const {
    if (version.is_alias != is_alias ||
        !std::ranges::equal(version.links(), targets_, {}, &Link::to))
        return false;
    const Result<CatalogRecord> old = version.record();
    const CatalogEntry& entry = listing.record.entry;
    return is_alias || (old && old->entry.hash == entry.hash && old->entry.type == entry.type);
}

void Staging::refresh(std::vector<HeldAsset*> assets) {
    const std::uint64_t seen = parts_.held.new_mark();
    for (std::size_t i = 0; i < assets.size(); ++i) {
        HeldAsset& asset = *assets[i];
        if (!asset.is_listed || std::exchange(asset.mark, seen) == seen) continue;
        const Priority priority = asset.current ? reload_priority : asset.next->priority.load();
        const Result<Listed> listing = parts_.sources.find(asset.address());
        const Result<bool> is_alias = plan(asset, listing, priority);
        if (!asset.next && is_alias && is_as_planned(*asset.current, *listing, *is_alias)) {
            // So that no old catalog is kept for its sake, unless its bytes lie in that source.
            if (!is_mapped(asset.current->payload)) point_at(*asset.current, *listing);
            continue;
        }
        // Those who take any type now need the asset through another loader.
        const bool is_retyped = is_alias ? asset.loader->type.code == any_type
                                         : is_alias.error().code == ErrorCode::wrong_type;
        const bool had_failed = asset.next && !asset.pending();
        for (const Link* link = asset.dependants; link; link = link->next) {
            if (is_retyped || (had_failed && link->from->stage == Version::Stage::failed))
                assets.push_back(link->from->asset);
        }
        parts_.groups.dissolve(asset);
        stage(asset, listing, is_alias, priority);
    }
    stage_needs();
    parts_.groups.regroup();
}

void Staging::raise(HeldAsset& asset, Priority priority) {
    const auto meet = [&](const HeldAsset& met) {
        Version* version = met.pending();
        if (!version || version->priority >= priority) return;
        Reads::set_priority(*version, priority);
        walk_.push_back(version);
    };
    for (meet(asset); !walk_.empty();) {
        const Version& version = *walk_.back();
        walk_.pop_back();
        for (const Link& link : version.links()) meet(*link.to);
    }
    if (asset.next) parts_.reads.ask_again(*asset.next);
}

void Staging::lower(HeldAsset& asset, Priority priority) {
    const auto meet = [&](const HeldAsset& met) {
        Version* version = met.pending();
        if (!version || version->priority <= priority) return;
        for (const Link* link = met.dependants; link; link = link->next) {
            if (link->from->is_pending() && link->from->priority > priority) return;
        }
        Reads::set_priority(*version, priority);
        walk_.push_back(version);
    };
    for (meet(asset); !walk_.empty();) {
        const Version& version = *walk_.back();
        walk_.pop_back();
        for (const Link& link : version.links()) {
            if (link.to->refs.load(std::memory_order_relaxed) < HeldAsset::one_ref) meet(*link.to);
        }
    }
    if (asset.next) parts_.reads.ask_again(*asset.next);
}

} // namespace galley
