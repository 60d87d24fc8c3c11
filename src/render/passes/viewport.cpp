#include <galley/render/passes/viewport.h>

#include "render/passes/frame_state.h"

#include <galley/jobs/profiler.h>

namespace galley::render {
namespace {

rhi::ImageShape shape_of(const FrameImage& image, const rhi::ImageShape& screen) {
    using enum rhi::Format;
    constexpr rhi::Format formats[] = {r8, rgba8, rgba16f, depth32f};
    const auto scaled = [&](std::uint32_t side) {
        return static_cast<std::uint32_t>(std::ceil(static_cast<float>(side) * image.scale));
    };
    const auto [width, height] =
        image.size.value_or(std::array{scaled(screen.width), scaled(screen.height)});
    return {width, height, formats[static_cast<std::size_t>(image.format)], image.samples};
}

/// A cooked frame's images, and its passes that are enabled.
struct BuiltFrame {
    /// Gives the screen.
    Resource declare(detail::FrameState& frame, const rhi::Image& screen) const {
        FrameGraph& graph = frame.graph;
        const Resource result = graph.import(screen_image, screen);
        frame.images.emplace_back(screen_image, result);
        for (const FrameImage& image : images) {
            const rhi::ImageShape shape = shape_of(image, screen.shape());
            frame.images.emplace_back(image.name, graph.create_image(image.name, shape));
        }
        FrameBuilder builder = frame.builder();
        for (const std::unique_ptr<RenderPass>& pass : passes) pass->declare(builder);
        if (!graph.holds_content(result))
            graph.add_drawing("clear", {.colors = {result}, .clear_color = {0, 0, 0, 1}}, {}, {});
        return result;
    }

    std::vector<FrameImage> images;
    std::vector<std::unique_ptr<RenderPass>> passes;
};

} // namespace

struct Viewport::Parts {
    explicit Parts(detail::RendererState& renderer) : frame(renderer) {}

    Result<BuiltFrame> build() {
        revision = source->ref.revision();
        GALLEY_LET(auto passes, detail::make_passes(source->ref, frame.renderer.passes));
        return BuiltFrame{source->ref->outline().images, std::move(passes)};
    }

    void follow_reloads() {
        if (revision == source->ref.revision()) return;
        frame.renderer.services.reported.clear();
        Result<BuiltFrame> built = build();
        if (!built) return frame.renderer.services.report({}, built.error().message);
        next = *std::move(built);
    }

    /// Declaring the next frame is how it asks for its pipelines. It takes over once it has them
    /// all, and its memory.
    void try_next(FunctionRef<Resource(const BuiltFrame&)> declare) {
        detail::Services& services = frame.renderer.services;
        frame.graph.export_as(declare(*next), Role::color_target);
        if (services.gaps.unbuilt > 0 || services.gaps.broken > broken) return;
        if (const Result<void> fits = frame.graph.reserve(frame.graph.compile()); fits) {
            present = *std::move(next);
        } else {
            services.report(source->address, fits.error().message);
        }
        next.reset();
    }

    Resource declare(const detail::SceneContent& scene, const View& view, const rhi::Image& screen,
                     detail::Sight sight) {
        detail::Services& services = frame.renderer.services;
        const Zone zone(services.profiler, "declare the frame");
        assert(&scene.assets == &frame.renderer.assets);
        const auto declare_with = [&](const BuiltFrame& built) {
            services.gaps = {};
            frame.begin(scene, view, screen.shape(), sight);
            return built.declare(frame, screen);
        };
        follow_reloads();
        if (next) try_next(declare_with);
        const Resource result = declare_with(present);
        broken = services.gaps.broken;
        return result;
    }

    std::shared_ptr<detail::Kept<Frame>> source;
    std::uint64_t revision = 0; ///< that was last tried
    BuiltFrame present;
    std::uint32_t broken = 0;       ///< pipelines of that
    std::optional<BuiltFrame> next; ///< after a reload, until it has its pipelines
    detail::FrameState frame;
};

Result<Viewport> Viewport::open(Renderer& renderer, std::string_view frame) {
    detail::RendererState& state = *renderer.state_;
    auto parts = std::make_unique<Parts>(state);
    parts->source = std::make_shared<detail::Kept<Frame>>(
        frame.empty() ? state.options.frame : frame, state.services);
    GALLEY_TRY(state.services.assets.wait(parts->source->ref));
    GALLEY_LET(parts->present, parts->build());
    state.frames.push_back(parts->source);
    return Viewport(std::move(parts));
}

Viewport::Viewport(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Viewport::Viewport(Viewport&& other) noexcept = default;
Viewport& Viewport::operator=(Viewport&& other) noexcept = default;
Viewport::~Viewport() = default;

Resource Viewport::declare(const Scene& scene, const View& view, const rhi::Image& screen) {
    return parts_->declare(*scene.content_, view, screen, detail::Sight::frustum);
}

void Viewport::prepare(const Scene& scene, const rhi::Image& screen) {
    parts_->declare(*scene.content_, {}, screen, detail::Sight::everything);
}

Result<void> Viewport::draw(const Scene& scene, const View& view, const rhi::Image& screen,
                            Role after) {
    graph().export_as(declare(scene, view, screen), after);
    return graph().execute();
}

Result<Buffer> Viewport::take_picture(Scene& scene, FunctionRef<View(Scene&)> fill,
                                      std::uint32_t width, std::uint32_t height,
                                      rhi::Format format) {
    Renderer& renderer = *parts_->frame.renderer.owner;
    rhi::Device& device = renderer.device();
    GALLEY_LET(const std::unique_ptr<rhi::Image> image,
               device.create_image({.width = width,
                                    .height = height,
                                    .format = format,
                                    .roles = Role::color_target | Role::copy_source}));
    do {
        renderer.finish_loading();
        scene.clear();
        const View view = fill(scene);
        graph().export_as(declare(scene, view, *image), Role::copy_source);
    } while (renderer.is_loading());
    GALLEY_TRY(graph().execute());
    GALLEY_LET(Buffer texels, device.read(*image));
    GALLEY_TRY(device.end_frame());
    return texels;
}

FrameGraph& Viewport::graph() {
    return parts_->frame.graph;
}

const DrawCounts& Viewport::counts() const {
    return parts_->frame.counts;
}

} // namespace galley::render
