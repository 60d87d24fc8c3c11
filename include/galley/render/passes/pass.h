// A pass of a game's own. <galley/formats/frame.h> says how its type is declared.
//
//     PassFactories passes;
//     passes.add<OutlinePass>([](const OutlinePass& pass, FrameBuilder& frame) {
//         frame.add_effect("outline", {.shader = pass.shader.address,
//                                      .inputs = {frame.input(pass.depth)},
//                                      .target = frame.target(pass.target),
//                                      .blending = rhi::Blending::alpha,
//                                      .constants = bytes_of(std::span(&pass.width, 1))});
//     });
//     auto renderer = Renderer::open(device, assets, std::move(passes), options);

#pragma once

#include <galley/formats/frame.h>
#include <galley/render/passes/frame_graph.h>
#include <galley/render/passes/view.h>

namespace galley::render {

class Renderer;

namespace detail {
struct FrameState;
} // namespace detail

/// An image of the frame, or a texture. With neither, the shader reads black.
struct EffectInput {
    EffectInput() = default;
    EffectInput(Resource of_frame) : resource(of_frame) {}
    EffectInput(const rhi::Image* texture) : image(texture) {}

    Resource resource;
    const rhi::Image* image = nullptr;
};

/// A pixel shader that runs over all of its target. `engine:/shaders/effect.hlsli` has its vertex
/// stage, and says what is bound where.
struct Effect {
    static constexpr std::size_t max_inputs = 4;

    std::string_view shader;       ///< the address of its index
    std::string_view variant = {}; ///< as in the address of code: "FOG+QUALITY=HIGH"
    std::array<EffectInput, max_inputs> inputs = {};
    Resource target = {};
    rhi::Blending blending = rhi::Blending::none;
    Bytes constants = {}; ///< for its push constants; they are copied
    Resource behind = {}; ///< a depth: it runs only where nothing was drawn into that
};

/// What a pass declares itself to, in each frame.
class FrameBuilder {
public:
    [[nodiscard]] FrameGraph& graph() const;
    [[nodiscard]] Renderer& renderer() const;
    [[nodiscard]] const View& view() const;

    /// The image that `slot` names.
    [[nodiscard]] Resource target(const AnySlot& slot) const;

    /// The same if a pass has drawn into it, and otherwise none.
    [[nodiscard]] Resource input(const AnySlot& slot) const;

    template <SlotKind Kind>
    [[nodiscard]] Resource input(const std::optional<FrameSlot<Kind>>& slot) const {
        return slot ? input(*slot) : Resource();
    }

    /// The texture at `address`, for this frame: null while it loads, and a placeholder if it has
    /// failed.
    [[nodiscard]] const rhi::Image* texture(std::string_view address) const;

    /// The `Frame` of `engine:/shaders/bindings.hlsli`, for binding 0 of set 0.
    [[nodiscard]] rhi::BufferRange frame_constants() const;

    /// Until its pipeline is built, the pass draws nothing.
    void add_effect(std::string_view name, const Effect& effect) const;

private:
    friend struct detail::FrameState;

    explicit FrameBuilder(detail::FrameState& state) : state_(&state) {}

    detail::FrameState* state_;
};

/// One entry of a frame in one viewport. It is made anew when the frame is reloaded.
class RenderPass {
public:
    virtual ~RenderPass() = default;

    /// Adds passes to the graph. A frame may be declared and never executed, so note that something
    /// is done only when it is recorded.
    virtual void declare(FrameBuilder& frame) = 0;
};

/// The passes that frames may list. A renderer takes it away and has no means to add to it, so no
/// frame can be built before its passes are known.
class PassFactories {
public:
    using Factory = std::function<Result<std::unique_ptr<RenderPass>>(const RecordView& record)>;

    /// Has the built-in passes.
    PassFactories();

    /// For the pass that a document calls `name`. It replaces any other of that name.
    void add(std::string_view name, Factory factory);

    /// For a pass with a state: `make` is given its slots and settings.
    template <class Settings>
    void add(std::function<std::unique_ptr<RenderPass>(Settings)> make) {
        add(pass_name_of(type_of<Settings>()),
            [make =
                 std::move(make)](const RecordView& record) -> Result<std::unique_ptr<RenderPass>> {
                Settings settings = Settings();
                GALLEY_TRY(record.read(type_of<Settings>(), &settings));
                return make(std::move(settings));
            });
    }

    /// For a pass without one: `declare` is called in each frame.
    template <class Settings>
    void add(std::function<void(const Settings&, FrameBuilder&)> declare) {
        add<Settings>([declare = std::move(declare)](Settings settings) {
            return pass_of([declare, settings = std::move(settings)](FrameBuilder& frame) {
                declare(settings, frame);
            });
        });
    }

    /// The error for an unknown pass is `not_found`, and lists the known ones.
    [[nodiscard]] Result<std::unique_ptr<RenderPass>> make(const FramePass& pass) const;

private:
    [[nodiscard]] static std::unique_ptr<RenderPass>
    pass_of(std::function<void(FrameBuilder&)> declare);

    std::vector<std::pair<std::string, Factory>> factories_;
};

} // namespace galley::render
