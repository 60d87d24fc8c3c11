#include <galley/render/graph/graph.h>

#include <galley/core/text.h>

#include "render/graph/graphviz.h"
#include "render/graph/roles.h"
#include "render/graph/synchronization.h"

#include <algorithm>

namespace galley::render {

struct Graph::Parts : Declarations {
    Ordering ordering;
    Synchronization synchronization;
    Plan plan;

    Slice keep(std::string_view name) {
        const Slice slice = {count_of(names), count_of(name)};
        names += name;
        return slice;
    }

    void refuse(std::string message) {
        if (!mistake) mistake = Error{ErrorCode::invalid, std::move(message)};
    }

    void add_use(PassRecord& pass, Use use);
    void refuse_use(const PassRecord& pass, const Use& use, std::string_view fault);
};

void Graph::Parts::add_use(PassRecord& pass, Use use) {
    use.stages = with_own_stages({use.role, use.stages}).stages;
    if (const std::string_view fault = fault_in(use); !fault.empty())
        return refuse_use(pass, use, fault);
    if (pass.options.queue == Queue::compute && !is_within(use.stages, compute_stages))
        return refuse_use(pass, use, "at a stage that the compute queue lacks");

    const auto same =
        std::find_if(uses.begin() + pass.uses.begin, uses.end(),
                     [&](const Use& other) { return other.resource == use.resource; });
    if (same == uses.end()) {
        uses.push_back(use);
        ++pass.uses.size;
    } else if (same->role == use.role) {
        same->stages |= use.stages;
        if (same->access != use.access) same->access = Access::modify;
    } else {
        refuse_use(pass, use, concat("and also as ", name_of(same->role)));
    }
}

void Graph::Parts::refuse_use(const PassRecord& pass, const Use& use, std::string_view fault) {
    refuse(concat("the pass '", text(pass.name), "' uses '",
                  text(resources[use.resource.index].name), "' as ", name_of(use.role), ", ",
                  fault));
}

Graph::Graph() : parts_(std::make_unique<Parts>()) {}
Graph::Graph(Graph&& other) noexcept = default;
Graph& Graph::operator=(Graph&& other) noexcept = default;
Graph::~Graph() = default;

void Graph::reset() {
    Parts& parts = *parts_;
    parts.frame = std::max(parts.frame + 1, 1U);
    parts.resources.clear();
    parts.passes.clear();
    parts.uses.clear();
    parts.orders.clear();
    parts.names.clear();
    parts.mistake.reset();
    parts.plan = {};
}

Resource Graph::create(std::string_view name) {
    parts_->resources.push_back({parts_->keep(name)});
    return {count_of(parts_->resources) - 1, parts_->frame};
}

Resource Graph::import(std::string_view name, State state) {
    const Resource resource = create(name);
    parts_->resources.back().imported = with_own_stages(state);
    return resource;
}

void Graph::export_as(Resource resource, State state) {
    if (!contains(resource)) return parts_->refuse("a stale handle is exported");
    std::optional<State>& exported = parts_->resources[resource.index].exported;
    state = with_own_stages(state);
    if (state.role == Role::none || exported.value_or(state).role != state.role)
        return parts_->refuse(concat('\'', name(resource), "' must be exported in one role"));
    exported = {state.role, state.stages | exported.value_or(state).stages};
}

Pass Graph::add_pass(std::string_view name, std::span<const Use> uses, PassOptions options) {
    Parts& parts = *parts_;
    PassRecord pass = {parts.keep(name), {count_of(parts.uses)}, options};
    for (const Use& use : uses) {
        if (contains(use.resource)) {
            parts.add_use(pass, use);
        } else {
            parts.refuse(concat("the pass '", name, "' uses a stale handle"));
        }
    }
    parts.passes.push_back(pass);
    return {count_of(parts.passes) - 1, parts.frame};
}

void Graph::order(Pass earlier, Pass later) {
    if (!contains(earlier) || !contains(later)) return parts_->refuse("a stale handle is ordered");
    parts_->orders.push_back({earlier.index, later.index});
}

const Plan& Graph::compile(CompileOptions options) {
    Parts& parts = *parts_;
    if (parts.mistake) return parts.plan = {.error = parts.mistake};
    if (Result<void> ordered = parts.ordering.run(parts); !ordered)
        return parts.plan = {.error = std::move(ordered).error(), .cycle = parts.ordering.cycle()};
    parts.synchronization.run(parts, parts.ordering, options);
    return parts.plan = {parts.synchronization.steps(), parts.synchronization.resources()};
}

bool Graph::contains(Resource resource) const {
    return resource.frame == parts_->frame && resource.index < parts_->resources.size();
}

bool Graph::contains(Pass pass) const {
    return pass.frame == parts_->frame && pass.index < parts_->passes.size();
}

std::string_view Graph::name(Resource resource) const {
    return contains(resource) ? parts_->text(parts_->resources[resource.index].name) : "";
}

std::string_view Graph::name(Pass pass) const {
    return contains(pass) ? parts_->text(parts_->passes[pass.index].name) : "";
}

std::span<const Use> Graph::uses(Pass pass) const {
    return contains(pass) ? parts_->uses_of(pass.index) : std::span<const Use>();
}

std::string Graph::to_graphviz() const {
    return write_graphviz(*parts_, parts_->plan.steps);
}

} // namespace galley::render
