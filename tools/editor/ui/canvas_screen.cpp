#include "editor/ui/screen.h"
#include "editor/ui/screen_parts.h"

namespace galley::editor {
namespace {

using platform::Canvas;

std::array<std::uint8_t, 4> bytes_of_color(ImU32 color) {
    return std::bit_cast<std::array<std::uint8_t, 4>>(color);
}

class CanvasScreen final : public Screen {
public:
    CanvasScreen(std::unique_ptr<Canvas> canvas, Canvas::Picture blank)
        : canvas_(std::move(canvas)), blank_(blank) {}
    ~CanvasScreen() override { forget_textures(); }

    Result<void> show(const ImDrawData& frame,
                      std::span<const rhi::Image* const> /*pictures*/) override {
        GALLEY_TRY(renew_textures(
            frame,
            [&](platform::Size size, Bytes texels) -> Result<ImTextureID> {
                GALLEY_LET(const Canvas::Picture made, canvas_->add_picture(size, texels));
                return static_cast<ImTextureID>(made);
            },
            [&](ImTextureID id) { canvas_->remove_picture(static_cast<Canvas::Picture>(id)); }));
        canvas_->clear(bytes_of_color(color::gap));
        for (const ImDrawList* list : frame.CmdLists) draw(*list, frame);
        canvas_->present();
        return {};
    }

private:
    void draw(const ImDrawList& list, const ImDrawData& frame) {
        vertices_.clear();
        for (const ImDrawVert& vertex : list.VtxBuffer) {
            const ImVec2 pixel = vertex.pos * frame.FramebufferScale;
            vertices_.push_back(
                {{pixel.x, pixel.y}, {vertex.uv.x, vertex.uv.y}, bytes_of_color(vertex.col)});
        }
        for (const ImDrawCmd& command : list.CmdBuffer) {
            if (command.ElemCount == 0) continue;
            const ImTextureID id = command.GetTexID();
            canvas_->draw(std::span(vertices_).subspan(command.VtxOffset),
                          {list.IdxBuffer.Data + command.IdxOffset, command.ElemCount},
                          (id & picture_bit) != 0 ? blank_ : static_cast<Canvas::Picture>(id),
                          clip_of(command, frame, pixels_of(frame)));
        }
    }

    std::unique_ptr<Canvas> canvas_;
    Canvas::Picture blank_;
    std::vector<platform::CanvasVertex> vertices_;
};

} // namespace

Result<std::unique_ptr<Screen>> open_canvas_screen(platform::Window& window) {
    GALLEY_LET(std::unique_ptr<Canvas> canvas, Canvas::open(window));
    GALLEY_LET(const Canvas::Picture blank,
               canvas->add_picture({1, 1}, bytes_of_color(color::sunken)));
    return std::make_unique<CanvasScreen>(std::move(canvas), blank);
}

} // namespace galley::editor
