#include <galley/render/passes/frame_graph.h>

#include "render/passes/transients.h"

#include <galley/core/text.h>
#include <galley/jobs/profiler.h>

#include <algorithm>

namespace galley::render {
namespace {

using detail::TransientWish;

/// What stands behind a `Resource`.
struct Thing {
    Resource handle;
    TransientWish wish = {};
    const rhi::Image* imported = nullptr;
    KeptImage* kept = nullptr;
    bool holds_content = false;
};

/// What stands behind a `Pass`.
struct Work {
    FrameGraph::Record record;
    std::optional<Drawing> drawing = {};
    std::array<bool, rhi::max_color_targets> clears_color = {};
    bool clears_depth = false;
};

/// The list that one queue's steps are going into.
struct Lane {
    rhi::Commands* commands = nullptr;
    rhi::Ticket after = {};
};

std::size_t index_of(Queue queue) {
    return static_cast<std::size_t>(queue);
}

} // namespace

struct FrameGraph::Parts {
    Parts(rhi::Device& on, const FrameGraphOptions& options)
        : device(&on), profiler(options.profiler), transients(on, options.heaps) {}

    Resource add(Thing thing) { return things.emplace_back(thing).handle; }

    [[nodiscard]] const rhi::Image* image_of(Resource resource) const {
        const Thing& thing = things[resource.index];
        return thing.imported ? thing.imported : transients[resource.index].image.get();
    }

    void fail(std::string message) {
        if (!mistake) mistake = Error{ErrorCode::invalid, std::move(message)};
    }

    Pass add_work(std::string_view name, std::span<const Use> more_uses, Work work,
                  PassOptions options);
    void check_import(std::string_view user, Resource resource, Role role, Queue queue);
    bool add_target(std::string_view pass, Resource target, Role role, bool replaces);
    Result<void> provide_transients(const Plan& plan);
    void record_barriers(std::span<const Barrier> barriers, const Plan& plan, std::uint32_t step);
    void record_pass(Pass pass, rhi::Commands& commands);
    Result<rhi::Ticket> submit(Queue queue);
    Result<void> open_lane(Queue queue, rhi::Ticket after);
    Result<void> run(const Plan& plan);

    rhi::Device* device;
    Profiler* profiler;
    Graph graph;
    const Plan* last_plan = nullptr;
    std::vector<Thing> things;
    std::vector<Work> works;
    std::optional<Error> mistake;
    detail::Transients transients;
    std::array<Lane, queue_count> lanes;

    // Kept for their memory.
    std::vector<Use> uses;
    std::vector<TransientWish> wishes;
    std::vector<rhi::Transition> transitions;
    std::vector<rhi::Ticket> tickets;
};

void FrameGraph::Parts::check_import(std::string_view user, Resource resource, Role role,
                                     Queue queue) {
    const rhi::Image* image = graph.contains(resource) ? things[resource.index].imported : nullptr;
    if (image && !image->shape().roles.has(role)) {
        fail(concat('\'', graph.name(resource), "' was not made for the role ", name_of(role),
                    ", in which '", user, "' needs it"));
    }
    if (image && queue == Queue::compute && !image->shape().is_shared) {
        fail(concat('\'', graph.name(resource), "' is not shared between the queues, and '", user,
                    "' asks for the compute queue"));
    }
}

/// `uses` may have the pass's targets already.
Pass FrameGraph::Parts::add_work(std::string_view name, std::span<const Use> more_uses, Work work,
                                 PassOptions options) {
    for (const Use& use : more_uses) {
        if (!use.resource) continue;
        check_import(name, use.resource, use.role, options.queue);
        uses.push_back(use);
    }
    for (const Use& use : uses) {
        if (use.access != Access::read && graph.contains(use.resource))
            things[use.resource.index].holds_content = true;
    }
    works.push_back(std::move(work));
    const Pass pass = graph.add_pass(name, uses, options);
    uses.clear();
    return pass;
}

/// Says whether the target is to be cleared.
bool FrameGraph::Parts::add_target(std::string_view pass, Resource target, Role role,
                                   bool replaces) {
    if (!graph.contains(target)) {
        fail(concat("the pass '", pass, "' draws into an image of another frame"));
        return false;
    }
    const Thing& thing = things[target.index];
    const rhi::ImageShape& shape = thing.wish.shape;
    const bool is_depth = shape.format == rhi::Format::depth32f;
    if (thing.wish.buffer_size != 0 || is_depth != (role == Role::depth_target) ||
        shape.kind != rhi::ImageKind::flat || (thing.imported && !shape.roles.has(role))) {
        fail(concat("the pass '", pass, "' draws into '", graph.name(target), "', which is no ",
                    name_of(role)));
    }
    if (!uses.empty()) {
        const Resource other = uses.front().resource;
        const rhi::ImageShape& first = things[other.index].wish.shape;
        if (first.width != shape.width || first.height != shape.height ||
            first.samples != shape.samples) {
            fail(concat("the pass '", pass, "' draws into '", graph.name(other), "' and '",
                        graph.name(target), "', which differ in size or samples"));
        }
    }
    const bool clears = replaces || !thing.holds_content;
    uses.push_back({target, clears ? Access::write : Access::modify, role});
    return clears;
}

Result<void> FrameGraph::Parts::provide_transients(const Plan& plan) {
    wishes.assign(things.size(), {});
    for (std::size_t i = 0; i < things.size(); ++i) {
        const auto& [is_transient, lifetime, roles, last] = plan.resources[i];
        if (!is_transient || !lifetime.is_used()) continue;
        wishes[i] = things[i].wish;
        wishes[i].lifetime = lifetime;
        wishes[i].shape.roles |= roles;
        wishes[i].shape.is_shared = lifetime.first[0] != no_step && lifetime.first[1] != no_step;
    }
    return transients.provide(wishes, [&](std::size_t i) { return graph.name(things[i].handle); });
}

void FrameGraph::Parts::record_barriers(std::span<const Barrier> barriers, const Plan& plan,
                                        std::uint32_t step) {
    const std::size_t queue = index_of(plan.steps[step].queue);
    transitions.clear();
    for (const Barrier& barrier : barriers) {
        const detail::Transient& transient = transients[barrier.resource.index];
        const bool is_first = barrier.before.role == Role::none;
        transitions.push_back({image_of(barrier.resource), transient.buffer.get(), barrier.before,
                               barrier.after, barrier.discards,
                               is_first ? transient.aliased[queue] : Stages::none});
    }
    lanes[queue].commands->transition(transitions);
}

void FrameGraph::Parts::record_pass(Pass pass, rhi::Commands& commands) {
    const Zone zone(profiler, graph.name(pass));
    const Work& work = works[pass.index];
    commands.begin_zone(graph.name(pass));
    commands.unbind_all();
    if (work.drawing) {
        rhi::Targets targets;
        for (std::size_t i = 0; i < targets.colors.size() && work.drawing->colors[i]; ++i) {
            targets.colors[i].image = image_of(work.drawing->colors[i]);
            if (work.clears_color[i]) targets.colors[i].clear = work.drawing->clear_color;
        }
        if (work.drawing->depth) targets.depth.image = image_of(work.drawing->depth);
        if (work.clears_depth) targets.depth.clear = std::array<float, 4>();
        commands.begin_drawing(targets);
    }
    if (work.record) work.record(commands);
    if (work.drawing) commands.end_drawing();
    commands.end_zone();
}

Result<rhi::Ticket> FrameGraph::Parts::submit(Queue queue) {
    const Lane lane = std::exchange(lanes[index_of(queue)], {});
    return device->submit(*lane.commands, lane.after);
}

/// A list waits only at its start, so a step that waits ends the one before.
Result<void> FrameGraph::Parts::open_lane(Queue queue, rhi::Ticket after) {
    Lane& lane = lanes[index_of(queue)];
    if (lane.commands && after.number == 0) return {};
    if (lane.commands) GALLEY_TRY(submit(queue));
    GALLEY_LET(lane.commands, device->begin(queue));
    lane.after = after;
    return {};
}

Result<void> FrameGraph::Parts::run(const Plan& plan) {
    // The transients' memory is the last frame's, whose final step has joined the queues.
    lanes = {};
    GALLEY_TRY(open_lane(Queue::graphics, {}));
    lanes[index_of(Queue::graphics)].commands->wait_for_all();
    if (std::ranges::count(plan.steps, Queue::compute, &Step::queue) > 0) {
        GALLEY_LET(const rhi::Ticket start, submit(Queue::graphics));
        GALLEY_TRY(open_lane(Queue::compute, start));
    }

    tickets.assign(plan.steps.size(), {});
    for (std::uint32_t i = 0; i < plan.steps.size(); ++i) {
        const Step& step = plan.steps[i];
        const bool waits = step.waits_for != no_step;
        GALLEY_TRY(open_lane(step.queue, waits ? tickets[step.waits_for] : rhi::Ticket()));
        record_barriers(step.before, plan, i);
        if (step.pass) record_pass(step.pass, *lanes[index_of(step.queue)].commands);
        record_barriers(step.after, plan, i);
        if (step.is_awaited || !step.pass) {
            GALLEY_LET(tickets[i], submit(step.queue));
        }
    }
    return {};
}

FrameGraph::FrameGraph(rhi::Device& device, const FrameGraphOptions& options)
    : parts_(std::make_unique<Parts>(device, options)) {}

FrameGraph::FrameGraph(FrameGraph&& other) noexcept = default;
FrameGraph& FrameGraph::operator=(FrameGraph&& other) noexcept = default;
FrameGraph::~FrameGraph() = default;

void FrameGraph::reset() {
    parts_->graph.reset();
    parts_->last_plan = nullptr;
    parts_->things.clear();
    parts_->works.clear();
    parts_->mistake.reset();
}

Resource FrameGraph::create_image(std::string_view name, const rhi::ImageShape& shape) {
    return parts_->add({parts_->graph.create(name), {.shape = shape}});
}

Resource FrameGraph::create_buffer(std::string_view name, std::uint64_t size) {
    return parts_->add(
        {parts_->graph.create(name), {.buffer_size = std::max<std::uint64_t>(size, 1)}});
}

void FrameGraph::resize_buffer(Resource buffer, std::uint64_t size) {
    assert(parts_->graph.contains(buffer) && parts_->things[buffer.index].wish.buffer_size != 0);
    parts_->things[buffer.index].wish.buffer_size = std::max<std::uint64_t>(size, 1);
}

Resource FrameGraph::import(std::string_view name, const rhi::Image& image, State state) {
    return parts_->add({.handle = parts_->graph.import(name, state),
                        .wish = {.shape = image.shape()},
                        .imported = &image,
                        .holds_content = state.role != Role::none});
}

Resource FrameGraph::import(std::string_view name, KeptImage& kept) {
    const Resource resource = import(name, *kept.image, kept.state);
    parts_->things.back().kept = &kept;
    return resource;
}

void FrameGraph::export_as(Resource resource, Role role) {
    parts_->check_import("the frame's caller", resource, role, Queue::graphics);
    parts_->graph.export_as(resource, {role});
}

Pass FrameGraph::add_pass(std::string_view name, std::span<const Use> uses, Record record,
                          PassOptions options) {
    return parts_->add_work(name, uses, {std::move(record)}, options);
}

Pass FrameGraph::add_drawing(std::string_view name, const Drawing& drawing,
                             std::span<const Use> uses, Record record) {
    Work work = {std::move(record), drawing};
    for (std::size_t i = 0; i < drawing.colors.size() && drawing.colors[i]; ++i) {
        work.clears_color[i] =
            parts_->add_target(name, drawing.colors[i], Role::color_target, drawing.replaces);
    }
    if (drawing.depth)
        work.clears_depth = parts_->add_target(name, drawing.depth, Role::depth_target, false);
    if (parts_->uses.empty()) parts_->fail(concat("the pass '", name, "' draws into nothing"));
    return parts_->add_work(name, uses, std::move(work), {});
}

bool FrameGraph::holds_content(Resource resource) const {
    return parts_->graph.contains(resource) && parts_->things[resource.index].holds_content;
}

const rhi::ImageShape& FrameGraph::shape(Resource resource) const {
    assert(parts_->graph.contains(resource));
    return parts_->things[resource.index].wish.shape;
}

rhi::TargetFormats FrameGraph::formats_of(const Drawing& drawing) const {
    rhi::TargetFormats formats;
    const auto note = [&](Resource target, rhi::Format& format) {
        if (!parts_->graph.contains(target)) return;
        format = shape(target).format;
        formats.samples = static_cast<std::uint8_t>(shape(target).samples);
    };
    for (std::size_t i = 0; i < drawing.colors.size(); ++i)
        note(drawing.colors[i], formats.colors[i]);
    note(drawing.depth, formats.depth);
    return formats;
}

const rhi::Image& FrameGraph::image(Resource resource) const {
    return *parts_->image_of(resource);
}

const rhi::Buffer& FrameGraph::buffer(Resource resource) const {
    return *parts_->transients[resource.index].buffer;
}

const Plan& FrameGraph::compile() {
    parts_->last_plan = &parts_->graph.compile({parts_->device->abilities().has_compute_queue});
    return *parts_->last_plan;
}

Result<void> FrameGraph::reserve(const Plan& plan) {
    if (parts_->mistake) return *parts_->mistake;
    if (plan.error) return *plan.error;
    return parts_->provide_transients(plan);
}

Result<void> FrameGraph::execute(const Plan& plan) {
    GALLEY_TRY(reserve(plan));
    GALLEY_TRY(parts_->run(plan));
    for (const Thing& thing : parts_->things) {
        if (thing.kept) thing.kept->state = plan.resources[thing.handle.index].last;
    }
    return {};
}

const Graph& FrameGraph::graph() const {
    return parts_->graph;
}

const Plan* FrameGraph::plan() const {
    return parts_->last_plan;
}

std::span<const MemoryRequest> FrameGraph::memory_requests() const {
    return parts_->transients.requests();
}

const HeapLayout& FrameGraph::memory_layout() const {
    return parts_->transients.layout();
}

} // namespace galley::render
