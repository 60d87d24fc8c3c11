#include <galley/render/passes/renderer.h>

#include "render/passes/renderer_state.h"

#include <galley/core/text.h>
#include <galley/jobs/profiler.h>

namespace galley::render {

using detail::RendererState;

Result<std::vector<std::unique_ptr<RenderPass>>>
detail::make_passes(const Ref<Frame>& frame, const PassFactories& factories) {
    std::vector<std::unique_ptr<RenderPass>> passes;
    for (const FramePass& pass : frame->passes()) {
        if (!pass.enabled) continue;
        Result<std::unique_ptr<RenderPass>> made = factories.make(pass);
        if (!made)
            return Error{made.error().code, concat(frame.address(), ": ", made.error().message)};
        passes.push_back(*std::move(made));
    }
    return passes;
}

Result<Renderer> Renderer::open(rhi::Device& device, Registry& assets, PassFactories passes,
                                RendererOptions options) {
    if (options.frame == RendererOptions().frame && !assets.info(options.frame)) {
        return Error{ErrorCode::not_found,
                     "the content lacks the default frame, which is cooked only if something "
                     "refers to it: give a level <Preload path=\"engine:/frames/default.frame\"/>"};
    }
    GALLEY_LET(Ref<Frame> frame, assets.load_now<Frame>(options.frame));
    GALLEY_TRY(detail::make_passes(frame, passes));
    GALLEY_LET(detail::StandIns stand_ins, detail::StandIns::make(device));
    auto state =
        std::make_unique<RendererState>(device, assets, std::move(passes), std::move(options),
                                        std::move(stand_ins), std::move(frame));
    GALLEY_TRY(state->assets.make_placeholders());
    return Renderer(std::move(state));
}

Renderer::Renderer(std::unique_ptr<RendererState> state) : state_(std::move(state)) {
    state_->owner = this;
}

Renderer::Renderer(Renderer&& other) noexcept {
    *this = std::move(other);
}

Renderer& Renderer::operator=(Renderer&& other) noexcept {
    state_ = std::move(other.state_);
    if (state_) state_->owner = this;
    return *this;
}

Renderer::~Renderer() = default;

bool Renderer::update() {
    detail::Services& services = state_->services;
    const Zone zone(services.profiler, "update the renderer");
    services.is_waiting = false;
    ++services.updates;
    state_->pipelines.update();
    state_->assets.update();
    state_->pass_pipelines.update();
    std::erase_if(state_->frames, [](const auto& frame) { return frame.use_count() == 1; });
    for (const auto& frame : state_->frames) frame->refresh(services);

    for (const std::string& fault : services.device.take_faults()) services.report({}, fault);
    if (services.profiler) {
        for (const auto& [name, queue, begin, end] : services.device.take_zones()) {
            const std::string_view row = queue == Queue::graphics ? "graphics" : "compute";
            services.profiler->add_gpu_zone({name, row, begin, end});
        }
    }
    return std::exchange(services.has_changed, false);
}

bool Renderer::is_loading() const {
    return state_->services.is_waiting;
}

void Renderer::finish_loading() {
    bool has_changed = false;
    while (is_loading()) {
        state_->services.assets.wait_all();
        state_->pipelines.wait();
        has_changed |= update();
    }
    state_->services.has_changed |= has_changed; // for the game's own next update
}

const rhi::Pipeline* Renderer::pipeline(const PipelineWish& wish) {
    return state_->pass_pipelines.find(wish);
}

rhi::Device& Renderer::device() const {
    return state_->services.device;
}

} // namespace galley::render
