#include "platform/window_parts.h"

#include <galley_internal/platform/canvas.h>

#include <bit>

namespace galley::platform {

struct Canvas::Parts {
    std::unique_ptr<SDL_Renderer, decltype(&SDL_DestroyRenderer)> renderer;
};

Result<std::unique_ptr<Canvas>> Canvas::open(Window& window) {
    SDL_Renderer* renderer =
        SDL_CreateRenderer(window.parts_->window, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!renderer) return sdl_error("cannot draw into the window");
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    return std::unique_ptr<Canvas>(
        new Canvas(std::make_unique<Parts>(Parts{{renderer, SDL_DestroyRenderer}})));
}

Canvas::Canvas(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Canvas::~Canvas() = default;

Result<Canvas::Picture> Canvas::add_picture(Size size, Bytes rgba) {
    if (rgba.size() != std::uint64_t{size.width} * size.height * 4) {
        return Error{ErrorCode::invalid, "a picture must have four bytes for each pixel"};
    }
    const auto width = static_cast<int>(size.width);
    SDL_Texture* texture =
        SDL_CreateTexture(parts_->renderer.get(), SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                          width, static_cast<int>(size.height));
    if (!texture) return sdl_error("cannot make a picture");
    SDL_UpdateTexture(texture, nullptr, rgba.data(), width * 4);
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
    return std::bit_cast<Picture>(texture);
}

void Canvas::remove_picture(Picture picture) {
    if (picture != Picture()) SDL_DestroyTexture(std::bit_cast<SDL_Texture*>(picture));
}

void Canvas::clear(std::array<std::uint8_t, 4> color) {
    SDL_Renderer* renderer = parts_->renderer.get();
    SDL_RenderSetClipRect(renderer, nullptr);
    SDL_SetRenderDrawColor(renderer, color[0], color[1], color[2], color[3]);
    SDL_RenderClear(renderer);
}

void Canvas::draw(std::span<const CanvasVertex> vertices, std::span<const std::uint16_t> indices,
                  Picture picture, Area clip) {
    if (vertices.empty() || indices.empty() || clip.width <= 0 || clip.height <= 0) return;
    constexpr int stride = sizeof(CanvasVertex);
    const CanvasVertex& first = vertices.front();
    const SDL_Rect rectangle = {clip.x, clip.y, clip.width, clip.height};
    SDL_RenderSetClipRect(parts_->renderer.get(), &rectangle);
    SDL_RenderGeometryRaw(parts_->renderer.get(), std::bit_cast<SDL_Texture*>(picture),
                          first.position.data(), stride,
                          reinterpret_cast<const SDL_Color*>(first.color.data()), stride,
                          first.uv.data(), stride, static_cast<int>(vertices.size()),
                          indices.data(), static_cast<int>(indices.size()), sizeof(std::uint16_t));
}

void Canvas::present() {
    SDL_RenderPresent(parts_->renderer.get());
}

} // namespace galley::platform
