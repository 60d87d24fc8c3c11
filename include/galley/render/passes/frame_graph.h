// The executor: a render graph whose resources have shapes and whose passes have code. It gives the
// transients their memory, and turns the plan into a device's commands.
//
//     graph.reset();
//     const Resource screen = graph.import("screen", *window_image);
//     graph.add_drawing("triangle", {.colors = {screen}}, {}, [&](rhi::Commands& commands) {
//         commands.set_pipeline(*pipeline);
//         commands.draw(3, 1);
//     });
//     graph.export_as(screen, Role::present);
//     GALLEY_TRY(graph.execute());

#pragma once

#include <galley/render/graph/graph.h>
#include <galley/render/graph/heap_layout.h>
#include <galley/render/rhi/device.h>

#include <functional>

namespace galley {
class Profiler;
} // namespace galley

namespace galley::render {

/// An image that lives on between frames, with how the last one has left it.
struct KeptImage {
    std::unique_ptr<rhi::Image> image;
    State state = {};
};

/// What a pass draws into. An image that holds nothing yet is cleared first; a depth, to 0.
struct Drawing {
    std::array<Resource, rhi::max_color_targets> colors = {};
    Resource depth = {};
    std::array<float, 4> clear_color = {};

    /// Whether the colours are cleared even so, since the pass has no use for them.
    bool replaces = false;
};

struct FrameGraphOptions {
    HeapOptions heaps = {};
    Profiler* profiler = nullptr; ///< gets a zone for the recording of each pass
};

class FrameGraph {
public:
    /// Is called during `execute`, unless its pass was culled.
    using Record = std::function<void(rhi::Commands&)>;

    /// `device` must outlive it.
    explicit FrameGraph(rhi::Device& device, const FrameGraphOptions& options = {});
    FrameGraph(FrameGraph&& other) noexcept;
    FrameGraph& operator=(FrameGraph&& other) noexcept;
    ~FrameGraph();

    /// Forgets the passes and resources, and keeps their memory for a frame like this one.
    void reset();

    /// A transient. Its roles and queues follow from its uses.
    [[nodiscard]] Resource create_image(std::string_view name, const rhi::ImageShape& shape);
    [[nodiscard]] Resource create_buffer(std::string_view name, std::uint64_t size);

    /// For a buffer whose size depends on passes that are declared after its writer.
    void resize_buffer(Resource buffer, std::uint64_t size);

    /// `image` must live until `execute` has returned. Without a state, it holds nothing. It must
    /// have each role that it is used in, and be shared if a pass on the compute queue uses it.
    [[nodiscard]] Resource import(std::string_view name, const rhi::Image& image, State state = {});

    /// The same, and `execute` notes in `kept` how it has left the image.
    [[nodiscard]] Resource import(std::string_view name, KeptImage& kept);

    /// Says that its content is needed after the frame, in `role`.
    void export_as(Resource resource, Role role);

    /// As `Graph::add_pass`, but a use of no resource is left out.
    Pass add_pass(std::string_view name, std::span<const Use> uses, Record record,
                  PassOptions options = {});
    Pass add_pass(std::string_view name, std::initializer_list<Use> uses, Record record,
                  PassOptions options = {}) {
        return add_pass(name, std::span(uses.begin(), uses.size()), std::move(record), options);
    }

    /// A pass that draws. `uses` are those besides its targets.
    Pass add_drawing(std::string_view name, const Drawing& drawing, std::span<const Use> uses,
                     Record record);
    Pass add_drawing(std::string_view name, const Drawing& drawing, std::initializer_list<Use> uses,
                     Record record) {
        return add_drawing(name, drawing, std::span(uses.begin(), uses.size()), std::move(record));
    }

    /// Whether a pass so far has written it, or it came with content. False for no resource.
    [[nodiscard]] bool holds_content(Resource resource) const;

    /// `resource` must be an image of this frame.
    [[nodiscard]] const rhi::ImageShape& shape(Resource resource) const;

    /// For the pipelines of a pass that has `drawing`.
    [[nodiscard]] rhi::TargetFormats formats_of(const Drawing& drawing) const;

    /// For a `Record`, of a resource that its pass uses.
    [[nodiscard]] const rhi::Image& image(Resource resource) const;
    [[nodiscard]] const rhi::Buffer& buffer(Resource resource) const;

    /// Compiles, records and submits. The work follows all that was submitted before.
    [[nodiscard]] Result<void> execute() { return execute(compile()); }

    /// The two halves of that, for a tool that looks at the plan or changes it.
    [[nodiscard]] const Plan& compile();
    [[nodiscard]] Result<void> execute(const Plan& plan);

    /// Finds the mistakes that `execute` would, and gives the transients their memory.
    [[nodiscard]] Result<void> reserve(const Plan& plan);

    /// What has been declared.
    [[nodiscard]] const Graph& graph() const;

    /// The last that `compile` gave; null since `reset`.
    [[nodiscard]] const Plan* plan() const;

    /// The memory of the last frame that was executed, by `Resource::index`.
    [[nodiscard]] std::span<const MemoryRequest> memory_requests() const;
    [[nodiscard]] const HeapLayout& memory_layout() const;

private:
    struct Parts;

    std::unique_ptr<Parts> parts_;
};

} // namespace galley::render
