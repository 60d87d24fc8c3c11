// The parts of a registry, each of which uses only those before it:
//
//   source_stack    which entry an address means
//   held_assets     what is in memory, and who keeps it there
//   load_reads      the budget, and the way to the threads of load_queue
//   load_groups     what waits for what
//   load_outcomes   uploads, swaps, failures and events
//   load_staging    from a request or a change to the versions that it needs

#include <galley/runtime/registry.h>

#include "runtime/load_staging.h"

#include <galley/core/text.h>
#include <galley/runtime/content.h>

namespace galley {
namespace {

Error about(std::string_view address, const Error& error) {
    return {error.code, concat(address, ": ", error.message)};
}

AnyRef ref_to(HeldAsset& asset) {
    asset.refs.fetch_add(HeldAsset::one_ref, std::memory_order_relaxed);
    return AnyRef::adopt(static_cast<detail::RefTarget*>(&asset));
}

/// `start` and all that it leads to, through the version that `follow` gives for each, if any.
template <class Follow>
std::vector<HeldAsset*> closure_of(HeldAsset& start, Follow follow) {
    const std::uint64_t seen = start.mark = start.owner->new_mark();
    std::vector<HeldAsset*> closure = {&start};
    for (std::size_t i = 0; i < closure.size(); ++i) {
        const Version* version = follow(*closure[i]);
        for (const Link& link : version ? version->links() : std::span<Link>()) {
            if (std::exchange(link.to->mark, seen) != seen) closure.push_back(link.to);
        }
    }
    return closure;
}

/// The version that a Ref shows, or waits for.
const Version* foremost(const HeldAsset& asset) {
    return asset.current ? asset.current : asset.next;
}

/// Null unless it is loading.
Version* first_load_of(const HeldAsset& asset) {
    return asset.current ? nullptr : asset.pending();
}

} // namespace

struct Registry::State {
    State(std::shared_ptr<const ContentSource> base, RegistryOptions options)
        : sources(std::move(base)), held(new HeldAssets), reads(*held, options), groups(reads),
          outcomes(*held, groups, sources, options),
          staging({*held, sources, reads, groups, outcomes}, options),
          feed(std::move(options.changes)) {}
    ~State();

    /// Null for an empty Ref, and for one of another registry.
    [[nodiscard]] HeldAsset* asset_of(const AnyRef& ref) const;
    [[nodiscard]] AnyRef refusal(std::string_view address, Error error);

    void settle(bool may_swap);
    void finish_reads(bool may_swap);
    void start_reads(bool may_swap);
    bool hurry(std::span<HeldAsset* const> assets);
    void apply(ContentChange change);
    [[nodiscard]] std::vector<HeldAsset*> held_of(const ContentSource& source) const;

    SourceStack sources;
    std::unique_ptr<HeldAssets, HeldAssets::Close> held;
    Reads reads;
    Groups groups;
    Outcomes outcomes;
    Staging staging;
    std::unique_ptr<ChangeFeed> feed;
};

Registry::State::~State() {
    reads.close();
    held->each([&](HeldAsset& asset) {
        if (!asset.pending()) return;
        if (asset.current) {
            held->suspect(asset);
            held->discard(*std::exchange(asset.next, nullptr));
        } else {
            asset.next->fail({ErrorCode::cancelled, "its registry was closed"});
            show_failure(*held, *asset.next);
        }
    });
}

HeldAsset* Registry::State::asset_of(const AnyRef& ref) const {
    auto* asset = static_cast<HeldAsset*>(ref.target_);
    return asset && asset->owner == held.get() ? asset : nullptr;
}

AnyRef Registry::State::refusal(std::string_view address, Error error) {
    return ref_to(staging.request_range(address, std::move(error), {}, Priority::normal));
}

void Registry::State::settle(bool may_swap) {
    groups.settle_due(may_swap, [&](Version& leader) { outcomes.settle(leader); });
    held->collect();
}

/// What was dropped is freed first, so that it is not uploaded.
void Registry::State::finish_reads(bool may_swap) {
    settle(may_swap);
    reads.receive([&](Version& version) { groups.note_read(version); }, [&] { settle(may_swap); });
}

void Registry::State::start_reads(bool may_swap) {
    while (reads.start([&](Version& version) { groups.note_read(version); })) settle(may_swap);
}

/// Keeps those that are loading from waiting for a swap, which only `update` may do. Returns
/// whether any did.
bool Registry::State::hurry(std::span<HeldAsset* const> assets) {
    bool any = false;
    for (HeldAsset* asset : assets) {
        Version* version = first_load_of(*asset);
        if (!version || version->hurried) continue;
        for (const Link& link : version->links()) {
            if (link.to->current && link.to->pending()) version->hurried = true;
        }
        if (version->hurried) groups.dissolve(*asset);
        any = any || version->hurried;
    }
    groups.regroup();
    return any;
}

/// The held assets that `source` has an entry for, by going through the fewer of the two.
std::vector<HeldAsset*> Registry::State::held_of(const ContentSource& source) const {
    const CatalogReader& catalog = source.catalog();
    std::vector<HeldAsset*> assets;
    const auto add = [&](HeldAsset& asset) { assets.push_back(&asset); };
    if (catalog.size() > held->size()) {
        held->each([&](HeldAsset& asset) {
            if (const auto found = catalog.find(asset.address()); !found || *found) add(asset);
        });
        return assets;
    }
    for (std::size_t i = 0; i < catalog.size(); ++i) {
        if (const auto record = catalog.record(i)) held->each_at(record->entry.address, add);
    }
    return assets;
}

void Registry::State::apply(ContentChange change) {
    using Kind = AssetEvent::Kind;
    if (const Result<void> applied = sources.apply(change); !applied)
        outcomes.tell({Kind::reload_failed, "", to_diagnostic(applied.error(), "")});
    for (auto& [address, diagnostic] : change.diagnostics) {
        const bool is_error = diagnostic.severity == Severity::error;
        outcomes.tell({is_error ? Kind::cook_failed : Kind::cook_warning, std::move(address),
                       std::move(diagnostic)});
    }
    std::vector<HeldAsset*> touched;
    const auto touch = [&](HeldAsset& asset) { touched.push_back(&asset); };
    if (change.source && change.is_whole) {
        held->each(touch);
    } else if (change.source) {
        touched = held_of(*change.source);
    }
    for (const std::string& address : change.removed) held->each_at(address, touch);
    staging.refresh(std::move(touched));
}

Result<Registry> Registry::open(const Vfs& vfs, std::string_view root, RegistryOptions options) {
    GALLEY_LET(auto base, open_content(vfs, root, options.content));
    return open(std::move(base), std::move(options));
}

Result<Registry> Registry::open(std::shared_ptr<const ContentSource> base,
                                RegistryOptions options) {
    if (!base) return Error{ErrorCode::invalid, "a registry needs a source to read from"};
    if (options.changes) options.changes->start(base);
    return Registry(std::make_unique<State>(std::move(base), std::move(options)));
}

Registry::Registry(std::unique_ptr<State> state) : state_(std::move(state)) {}
Registry::Registry(Registry&& other) noexcept = default;
Registry& Registry::operator=(Registry&& other) noexcept = default;
Registry::~Registry() = default;

AnyRef Registry::load_class(const void* tag, std::string_view address, Priority priority) {
    if (const AnyLoader* loader = state_->held->loaders().of_class(tag))
        return ref_to(state_->staging.request(address, loader, priority));
    return state_->refusal(address, {ErrorCode::unsupported,
                                     "it was asked for as a class that has no loader: see "
                                     "Registry::add_loader"});
}

AnyRef Registry::load_any(std::string_view address, Priority priority) {
    return ref_to(state_->staging.request(address, nullptr, priority));
}

AnyRef Registry::load_as(TypeCode type, std::string_view address, Priority priority) {
    if (type == any_type) return load_any(address, priority);
    const AnyLoader& loader = state_->held->loaders().of_type(type);
    return ref_to(state_->staging.request(address, &loader, priority));
}

AnyRef Registry::load_with(LoaderId loader, std::string_view address, Priority priority) {
    if (const AnyLoader* found = state_->held->loaders().with_id(loader))
        return ref_to(state_->staging.request(address, found, priority));
    return state_->refusal(address, {ErrorCode::invalid, "this registry has no such loader"});
}

Result<std::vector<AnyRef>> Registry::load_labelled(std::string_view label, Priority priority) {
    GALLEY_LET(const std::vector<Listed> listings, state_->sources.labelled(label));
    std::vector<AnyRef> refs;
    refs.reserve(listings.size());
    for (const Listed& listing : listings)
        refs.push_back(ref_to(state_->staging.request(listing, priority)));
    return refs;
}

Ref<Raw> Registry::load_range(std::string_view address, ByteRange range, Priority priority) {
    const Result<Listed> listing = state_->sources.find(address);
    return Ref<Raw>(ref_to(state_->staging.request_range(address, listing, range, priority)));
}

Ref<Raw> Registry::load_range(const AnyRef& head, ByteRange range, Priority priority) {
    const auto listing = [&]() -> Result<Listed> {
        const HeldAsset* asset = state_->asset_of(head);
        if (!asset || !asset->current)
            return Error{ErrorCode::invalid, "a range of it was asked for before it was ready"};
        GALLEY_LET(const CatalogRecord record, asset->content().record());
        return Listed{&asset->content().source, record};
    };
    return Ref<Raw>(
        ref_to(state_->staging.request_range(head.address(), listing(), range, priority)));
}

void Registry::update() {
    State& state = *state_;
    state.finish_reads(true);
    // After what was read has been swapped, so that a stream of changes cannot starve them all.
    while (std::optional<ContentChange> change = state.feed ? state.feed->take() : std::nullopt)
        state.apply(*std::move(change));
    state.settle(true);
    state.start_reads(true);
    state.reads.wake(false);
    state.outcomes.publish_events();
}

std::span<const AssetEvent> Registry::events() const {
    return state_->outcomes.events();
}

Result<void> Registry::wait(const AnyRef& ref) {
    State& state = *state_;
    if (HeldAsset* asset = state.asset_of(ref); asset && ref.loading()) {
        state.staging.raise(*asset, Priority::urgent);
        state.hurry(closure_of(*asset, first_load_of));
        for (;;) {
            state.finish_reads(false);
            state.start_reads(false);
            state.reads.wake(ref.loading());
            if (!ref.loading()) break;
            state.reads.help(Priority::urgent);
        }
    }
    if (ref.ready()) return {};
    if (ref.failed()) return ref.error();
    return Error{ErrorCode::invalid, "the Ref is empty, or another registry is loading it"};
}

void Registry::wait_all() {
    State& state = *state_;
    for (;;) {
        state.finish_reads(false);
        state.start_reads(false);
        state.reads.wake(true);
        if (state.reads.is_busy()) {
            state.reads.help(Priority::low);
            continue;
        }
        if (!state.groups.has_due()) return;
        std::vector<HeldAsset*> all;
        state.held->each([&](HeldAsset& asset) { all.push_back(&asset); });
        if (!state.hurry(all)) return;
    }
}

void Registry::set_priority(const AnyRef& ref, Priority priority) {
    if (HeldAsset* asset = state_->asset_of(ref)) {
        state_->staging.raise(*asset, priority);
        state_->staging.lower(*asset, priority);
    }
}

void Registry::retry(const AnyRef& ref) {
    HeldAsset* asset = state_->asset_of(ref);
    if (!asset) return;
    if (!asset->is_listed && ref.failed()) return state_->staging.retry_range(*asset);
    std::vector<HeldAsset*> failed =
        closure_of(*asset, [](const HeldAsset& met) { return met.next ? met.next : met.current; });
    std::erase_if(failed, [](const HeldAsset* met) { return !met->next || met->pending(); });
    state_->staging.refresh(std::move(failed));
}

LoadProgress Registry::progress(const AnyRef& ref) const {
    LoadProgress progress;
    HeldAsset* asset = state_->asset_of(ref);
    if (!asset) return progress;
    for (const HeldAsset* met : closure_of(*asset, foremost)) {
        const Version& version = *foremost(*met);
        ++progress.assets_total;
        progress.bytes_total += version.range.size;
        if (version.stage < Version::Stage::read) continue;
        ++progress.assets_done;
        progress.bytes_done += version.range.size;
    }
    return progress;
}

Result<AssetInfo> Registry::info(std::string_view address) const {
    const Result<Listed> listing = state_->sources.find(address);
    if (!listing) return about(address, listing.error());
    const CatalogEntry& entry = listing->record.entry;
    return AssetInfo{entry.type, entry.size, entry.hash};
}

Result<std::vector<std::string>> Registry::labelled(std::string_view label) const {
    GALLEY_LET(const std::vector<Listed> listings, state_->sources.labelled(label));
    std::vector<std::string> addresses;
    addresses.reserve(listings.size());
    for (const Listed& listing : listings) addresses.emplace_back(listing.record.entry.address);
    return addresses;
}

Result<std::string> Registry::resolve(std::string_view owner, std::string_view path) const {
    Result<std::string> address = state_->sources.resolve(owner, path);
    if (!address) return about(concat(owner, " names ", path), address.error());
    return address;
}

LoaderId Registry::add_loader(AnyLoader loader) {
    return state_->held->loaders().add(std::move(loader));
}

MountId Registry::mount(std::shared_ptr<const ContentSource> source, int priority) {
    assert(source);
    std::vector<HeldAsset*> touched = state_->held_of(*source);
    const MountId id = state_->sources.mount(std::move(source), priority);
    state_->staging.refresh(std::move(touched));
    return id;
}

void Registry::unmount(MountId mount) {
    if (const auto source = state_->sources.unmount(mount))
        state_->staging.refresh(state_->held_of(*source));
}

std::size_t Registry::held_count() const {
    return state_->held->size();
}

std::uint64_t Registry::memory_used() const {
    return state_->held->memory_used();
}

} // namespace galley
