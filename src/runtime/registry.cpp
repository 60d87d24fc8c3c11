// A request walks the catalog and holds the asset's whole closure at once, unread. `update` reads
// all that waits as one batch, passes failures on to their dependants, and only then shows the
// outcome: so no Ref is ready before what it needs, whatever cycles there are.

#include <galley/runtime/registry.h>

#include "runtime/held_assets.h"
#include "runtime/loaders.h"

#include <galley/core/text.h>
#include <galley/core/uri.h>
#include <galley/jobs/job_system.h>

namespace galley {
namespace {

Error about(std::string_view address, const Error& error) {
    return {error.code, concat(address, ": ", error.message)};
}

/// The entry that holds the bytes of `address`, so that an alias shares its target's copy.
Result<std::size_t> resolve(const CatalogView& catalog, std::string_view address) {
    if (const auto index = catalog.find(address)) {
        const std::string_view stored_as = catalog.entry(*index).stored_as;
        return stored_as == address ? *index : catalog.find(stored_as).value_or(*index);
    }
    GALLEY_LET(const AssetUri uri, AssetUri::parse(address));
    const std::string bare = concat(AssetUri::scheme, uri.path().substr(0, uri.path().rfind('.')),
                                    uri.fragment().empty() ? "" : "#", uri.fragment());
    const std::string help = catalog.find(bare) ? concat("leave the extension out, as in ", bare)
                                                : "`galley ls` lists those that were cooked";
    return Error{ErrorCode::not_found, concat("there is no such asset: ", help)};
}

Result<std::size_t> resolve(const CatalogView& catalog, const CatalogEdge& edge) {
    GALLEY_LET(const std::size_t entry, resolve(catalog, edge.address));
    GALLEY_TRY(check_type(edge.type, catalog.entry(entry).type.code));
    return entry;
}

Result<std::size_t> resolve(const CatalogView& catalog, std::string_view address,
                            const AssetType& type) {
    GALLEY_LET(const std::size_t entry, resolve(catalog, address));
    GALLEY_TRY(check_type(type, catalog.entry(entry).type));
    if (!loader_for(type.code)) {
        return Error{ErrorCode::unsupported, concat("the runtime cannot load ", type.code.text())};
    }
    return entry;
}

void show_failure(detail::LoadOutcome& outcome, Error error) {
    outcome.error = std::move(error);
    outcome.state.store(detail::LoadState::failed, std::memory_order_release);
}

/// Gives each of `batch` that needs a failed asset, through however many others, its cause.
void spread_failures(std::span<HeldAsset* const> batch) {
    std::unordered_map<const HeldAsset*, std::vector<HeldAsset*>> dependants;
    std::vector<const HeldAsset*> failed;
    for (HeldAsset* asset : batch) {
        for (const HeldAsset* dependency : asset->dependencies) {
            std::vector<HeldAsset*>& list = dependants[dependency];
            if (dependency->cause && list.empty()) failed.push_back(dependency);
            list.push_back(asset);
        }
    }
    for (std::size_t next = 0; next < failed.size(); ++next) {
        for (HeldAsset* dependant : dependants[failed[next]]) {
            if (dependant->cause) continue;
            dependant->cause = failed[next]->cause;
            failed.push_back(dependant);
        }
    }
}

} // namespace

struct Registry::State {
    State(LooseTree opened, const RegistryOptions& chosen)
        : tree(std::move(opened)), options(chosen) {}
    ~State();

    HeldAsset& hold(std::size_t entry);
    void hold_closure(std::size_t entry);
    Result<void> read(HeldAsset& asset) const;
    void read_all(std::span<HeldAsset* const> batch) const;
    void show(HeldAsset& asset) const;
    std::vector<HeldAsset*> take_waiting();

    LooseTree tree;
    RegistryOptions options;
    HeldAssets held;
    std::vector<std::size_t> waiting; ///< entries that were held since the last update
};

Registry::State::~State() {
    for (HeldAsset* asset : take_waiting()) {
        show_failure(*asset, about(tree.catalog().entry(asset->entry).address,
                                   {ErrorCode::cancelled, "its registry was closed"}));
    }
}

HeldAsset& Registry::State::hold(std::size_t entry) {
    if (HeldAsset* asset = held.find(entry)) return *asset;
    waiting.push_back(entry);
    return held.add(entry);
}

void Registry::State::hold_closure(std::size_t entry) {
    std::size_t next = waiting.size();
    hold(entry);
    for (; next < waiting.size(); ++next) {
        HeldAsset& asset = *held.find(waiting[next]);
        for (const CatalogEdge& edge : tree.catalog().edges(asset.entry)) {
            if (edge.kind == EdgeKind::soft) continue;
            if (const Result<std::size_t> target = resolve(tree.catalog(), edge)) {
                asset.depend_on(hold(*target));
            } else if (!asset.cause) {
                asset.cause = Failure{std::string(edge.address), target.error()};
            }
        }
    }
}

/// An asset of a type that has no loader is held as bytes, for the sake of its dependants.
Result<void> Registry::State::read(HeldAsset& asset) const {
    const CatalogEntry entry = tree.catalog().entry(asset.entry);
    const Loader* loader = loader_for(entry.type.code);
    if (loader) GALLEY_TRY(check_type(loader->type(), entry.type));
    GALLEY_LET(asset.bytes, tree.read(entry, options.verify_payloads));
    if (!loader) return {};
    GALLEY_LET(asset.view, loader->open(asset.bytes.payload));
    return {};
}

void Registry::State::read_all(std::span<HeldAsset* const> batch) const {
    const auto read_some = [&](std::size_t begin, std::size_t end) {
        for (HeldAsset* asset : batch.subspan(begin, end - begin)) {
            if (asset->cause) continue;
            if (const Result<void> done = read(*asset); !done) {
                const std::string_view address = tree.catalog().entry(asset->entry).address;
                asset->cause = Failure{std::string(address), done.error()};
            }
        }
    };
    if (options.jobs) {
        options.jobs->parallel_for(batch.size(), 1, read_some);
    } else {
        read_some(0, batch.size());
    }
}

void Registry::State::show(HeldAsset& asset) const {
    if (!asset.cause) {
        asset.asset = asset.view.get();
        asset.state.store(detail::LoadState::ready, std::memory_order_release);
        return;
    }
    asset.view = nullptr;
    asset.bytes = {};
    const std::string_view address = tree.catalog().entry(asset.entry).address;
    const auto& [culprit, error] = *asset.cause;
    show_failure(asset,
                 about(culprit == address ? culprit : concat(address, " needs ", culprit), error));
}

std::vector<HeldAsset*> Registry::State::take_waiting() {
    std::vector<HeldAsset*> batch;
    for (const std::size_t entry : waiting) {
        if (HeldAsset* asset = held.find(entry)) batch.push_back(asset);
    }
    waiting.clear();
    return batch;
}

Result<Registry> Registry::open(const Vfs& vfs, std::string_view root,
                                const RegistryOptions& options) {
    GALLEY_LET(LooseTree tree, LooseTree::open(vfs, root));
    return Registry(std::make_unique<State>(std::move(tree), options));
}

Registry::Registry(std::unique_ptr<State> state) : state_(std::move(state)) {}
Registry::Registry(Registry&& other) noexcept = default;
Registry& Registry::operator=(Registry&& other) noexcept = default;
Registry::~Registry() = default;

std::shared_ptr<const detail::LoadOutcome> Registry::request(std::string_view address,
                                                             const AssetType& type) {
    const Result<std::size_t> entry = resolve(state_->tree.catalog(), address, type);
    if (!entry) {
        auto refusal = std::make_shared<detail::LoadOutcome>();
        show_failure(*refusal, about(address, entry.error()));
        return refusal;
    }
    state_->hold_closure(*entry);
    return state_->held.lease(*entry);
}

void Registry::update() {
    state_->held.collect(); // first, so that what was dropped unread is never read
    const std::vector<HeldAsset*> batch = state_->take_waiting();
    if (batch.empty()) return;
    state_->read_all(batch);
    spread_failures(batch);
    for (HeldAsset* asset : batch) state_->show(*asset);
}

std::size_t Registry::held_count() const {
    return state_->held.size();
}

} // namespace galley
