#pragma once

#include "render/passes/draw_list.h"
#include "render/passes/lens.h"

#include <galley/render/passes/viewport.h>

#include <deque>

namespace galley::render::detail {

/// The vertices that the pass Deform will write. It is declared before anyone knows which objects
/// are drawn, and recorded afterwards.
struct Deformation {
    Resource vertices;                                ///< none without that pass
    std::vector<std::optional<std::uint64_t>> places; ///< in that buffer, by object
    std::uint64_t size = 0;
};

/// What is not culled.
enum class Sight : std::uint8_t { frustum, everything };

/// What lights the frame. The passes SkyLight and Shadows add to it.
struct Lighting {
    std::vector<ShaderLight> lights;        ///< exposed
    std::vector<const SceneLight*> sources; ///< of those
    std::vector<ShadowTile> tiles;
    Resource sky;
};

/// What the passes of one viewport share while a frame is declared and recorded.
struct FrameState {
    explicit FrameState(RendererState& state);

    [[nodiscard]] static FrameState& of(const FrameBuilder& builder) { return *builder.state_; }
    [[nodiscard]] FrameBuilder builder() { return FrameBuilder(*this); }

    /// Starts a frame: finds what the camera sees, and how the scene is exposed.
    void begin(const SceneContent& content, const View& from, const rhi::ImageShape& screen,
               Sight what);

    /// The objects that `to_clip` may show. Valid until the next call.
    [[nodiscard]] std::span<const std::uint32_t> objects_within(const Matrix4& to_clip);

    /// Valid until the next frame begins.
    [[nodiscard]] const DrawList& make_list(std::span<const std::uint32_t> objects, Purpose purpose,
                                            const Drawing& drawing);

    /// Where the object's vertices will be in `deformation`; nothing if it is drawn at rest.
    [[nodiscard]] std::optional<std::uint64_t> deform(std::uint32_t object);

    /// What a pass that records such lists reads for that.
    [[nodiscard]] Use use_of_vertices() const {
        return {deformation.vertices, Access::read, Role::geometry,
                Stages::vertex_input | Stages::vertex};
    }

    /// Binds all of set 0 but the shadows' atlas and the sky's light, for which it binds stand-ins.
    void bind_frame(rhi::Commands& commands, const FrameConstants& with) const;

    /// The sky's texture, or a placeholder; null if there is no sky, or not yet.
    [[nodiscard]] const rhi::Image* sky_image() const;

    template <class Item, std::size_t Extent>
    [[nodiscard]] rhi::BufferRange stage(std::span<Item, Extent> items) const {
        if (items.empty()) return renderer.assets.stand_ins().zeros();
        return renderer.services.device.stage(bytes_of(items));
    }

    RendererState& renderer;
    FrameGraph graph;
    Holds holds;
    std::vector<std::pair<std::string_view, Resource>> images; ///< by the frame's names

    const SceneContent* scene = nullptr;
    View view;
    Lens lens;
    float exposure = 1;
    FrameConstants constants;
    std::vector<std::uint32_t> visible; ///< to the camera
    std::vector<std::uint8_t> lods;     ///< by object, for all passes alike
    Deformation deformation;
    Lighting lighting;
    DrawCounts counts;

private:
    void choose_lods(std::uint32_t pixels_high);
    void gather_lights();

    Sight sight_ = Sight::frustum;
    std::vector<std::uint32_t> within_;
    std::deque<DrawList> lists_;
    std::size_t lists_made_ = 0;
};

} // namespace galley::render::detail
