#include "editor/ui/screen.h"
#include "editor/ui/screen_parts.h"

#include <galley/core/text.h>
#include <galley/formats/shader.h>
#include <galley/render/passes/frame_graph.h>
#include <galley/runtime/registry.h>

#include <map>

namespace galley::editor {
namespace {

constexpr rhi::BindPoint texture_point = {0, 0};
constexpr rhi::BindPoint sampler_point = {0, 1};

/// As in interface.hlsl.
struct Constants {
    std::array<float, 2> scale = {};
    std::uint32_t is_opaque = 0;
};

using Code = std::vector<std::uint32_t>;

struct Shaders {
    Code vertex;
    Code pixel;
    Code pixel_for_light; ///< for a target that encodes what it is given
};

Result<Code> load_code(Registry& content, std::string_view fragment) {
    GALLEY_LET(const auto shader,
               content.load_now<ShaderView>(concat("assets:/Viewer/interface#", fragment)));
    return Code(shader->code().begin(), shader->code().end());
}

Result<Shaders> load_shaders(Registry& content) {
    Shaders shaders;
    GALLEY_LET(shaders.vertex, load_code(content, "vertex"));
    GALLEY_LET(shaders.pixel, load_code(content, "pixel"));
    GALLEY_LET(shaders.pixel_for_light, load_code(content, "pixel+LIGHT"));
    return shaders;
}

class DeviceScreen final : public Screen {
public:
    DeviceScreen(rhi::Device& device, Shaders shaders, Profiler* profiler)
        : device_(device), shaders_(std::move(shaders)), graph_(device, {.profiler = profiler}) {}
    ~DeviceScreen() override { forget_textures(); }

    Result<void> show(const ImDrawData& frame,
                      std::span<const rhi::Image* const> pictures) override {
        GALLEY_TRY(renew_textures(
            frame, [&](platform::Size size, Bytes texels) { return add_texture(size, texels); },
            [&](ImTextureID id) { textures_.erase(id); }));
        const platform::Size size = pixels_of(frame);
        GALLEY_LET(const rhi::Image* image, device_.next_window_image(size.width, size.height));
        if (!image) return {};
        GALLEY_TRY(build_pipeline(image->shape().format));

        graph_.reset();
        const ImVec4 behind = ImGui::ColorConvertU32ToFloat4(color::gap);
        const render::Drawing drawing = {.colors = {graph_.import("window", *image)},
                                         .clear_color = {behind.x, behind.y, behind.z, 1}};
        const platform::Size target = {image->shape().width, image->shape().height};
        graph_.add_drawing("interface", drawing, {}, [&](rhi::Commands& commands) {
            commands.set_pipeline(*pipeline_);
            commands.bind(sampler_point, device_.sampler({.uses_mips = false}));
            for (const ImDrawList* list : frame.CmdLists)
                draw(commands, *list, {frame, pictures, target});
        });
        graph_.export_as(drawing.colors[0], render::Role::present);
        return graph_.execute();
    }

private:
    struct Subject {
        const ImDrawData& frame;
        std::span<const rhi::Image* const> pictures;
        platform::Size target; ///< while the window is being resized, it may not be the frame's
    };

    Result<ImTextureID> add_texture(platform::Size size, Bytes texels) {
        GALLEY_LET(
            textures_[++last_id_],
            device_.create_texture({.width = size.width, .height = size.height}, {&texels, 1}));
        return last_id_;
    }

    Result<void> build_pipeline(rhi::Format format) {
        if (format == format_) return {};
        constexpr rhi::BindSlot slots[] = {{texture_point, rhi::SlotType::texture},
                                           {sampler_point, rhi::SlotType::sampler}};
        constexpr std::uint16_t stride = sizeof(ImDrawVert);
        const rhi::DrawState state = {.targets = {.colors = {format}},
                                      .inputs = {{{rhi::Component::float32, 2, stride},
                                                  {rhi::Component::float32, 2, stride},
                                                  {rhi::Component::unorm8, 4, stride}}},
                                      .blending = rhi::Blending::alpha};
        const Code& pixel =
            rhi::facts_of(format).holds_light ? shaders_.pixel_for_light : shaders_.pixel;
        GALLEY_LET(pipeline_, device_.create_pipeline({.name = "interface",
                                                       .vertex = shaders_.vertex,
                                                       .pixel = pixel,
                                                       .slots = slots,
                                                       .state = state}));
        format_ = format;
        return {};
    }

    void draw(rhi::Commands& commands, const ImDrawList& list, const Subject& subject) {
        if (list.IdxBuffer.empty()) return;
        const auto stage = [&](const auto& items) {
            return device_.stage(bytes_of(std::span(items.begin(), items.end())));
        };
        const rhi::BufferRange vertices = stage(list.VtxBuffer);
        const rhi::BufferRange indices = stage(list.IdxBuffer);
        if (!vertices.buffer || !indices.buffer) return;
        commands.set_indices(indices, rhi::IndexSize::uint16);

        for (const ImDrawCmd& command : list.CmdBuffer) {
            const platform::Area clip = clip_of(command, subject.frame, subject.target);
            if (command.ElemCount == 0 || clip.width == 0 || clip.height == 0) continue;
            const rhi::BufferRange first = vertices.from(command.VtxOffset * sizeof(ImDrawVert));
            const rhi::BufferRange inputs[] = {first, first.from(offsetof(ImDrawVert, uv)),
                                               first.from(offsetof(ImDrawVert, col))};
            bind(commands, command.GetTexID(), subject);
            commands.set_vertices(inputs);
            commands.set_scissor(std::bit_cast<rhi::Rectangle>(clip));
            commands.draw_indexed(command.IdxOffset, command.ElemCount, 1);
        }
    }

    void bind(rhi::Commands& commands, ImTextureID id, const Subject& subject) {
        const float twice = 2 * subject.frame.FramebufferScale.x;
        const bool is_picture = (id & picture_bit) != 0;
        commands.bind(texture_point,
                      is_picture ? *subject.pictures[id & ~picture_bit] : *textures_.at(id));
        commands.push_value(Constants{.scale = {twice / static_cast<float>(subject.target.width),
                                                -twice / static_cast<float>(subject.target.height)},
                                      .is_opaque = is_picture});
    }

    rhi::Device& device_;
    Shaders shaders_;
    render::FrameGraph graph_;
    rhi::Format format_ = rhi::Format::none; ///< that the pipeline is for
    std::unique_ptr<rhi::Pipeline> pipeline_;
    std::map<ImTextureID, std::unique_ptr<rhi::Image>> textures_;
    ImTextureID last_id_ = ImTextureID_Invalid;
};

} // namespace

Result<std::unique_ptr<Screen>> open_device_screen(rhi::Device& device, Registry& own_content,
                                                   Profiler* profiler) {
    GALLEY_LET(Shaders shaders, load_shaders(own_content));
    return std::make_unique<DeviceScreen>(device, std::move(shaders), profiler);
}

} // namespace galley::editor
