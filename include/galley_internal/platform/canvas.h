// Flat, textured triangles in a window, by whatever means the system has: enough for an interface
// where there is no GPU back end.

#pragma once

#include <galley/core/bytes.h>
#include <galley/platform/window.h>

#include <array>

namespace galley::platform {

/// Colours are sRGB, with straight alpha.
struct CanvasVertex {
    std::array<float, 2> position = {}; ///< in pixels
    std::array<float, 2> uv = {};
    std::array<std::uint8_t, 4> color = {};
};

/// Pixels, from the top left corner.
struct Area {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t width = 0;
    std::int32_t height = 0;
};

class Canvas {
public:
    /// One of this canvas's pictures. The default is plain white.
    enum class Picture : std::uintptr_t {};

    /// `window` is not for Vulkan, and must outlive the canvas.
    [[nodiscard]] static Result<std::unique_ptr<Canvas>> open(Window& window);

    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;
    ~Canvas();

    /// `rgba` has four bytes for each pixel. It lasts until it is removed, or the canvas ends.
    [[nodiscard]] Result<Picture> add_picture(Size size, Bytes rgba);
    void remove_picture(Picture picture);

    /// Begins a frame.
    void clear(std::array<std::uint8_t, 4> color);

    /// Blends triangles over what is there, within `clip`.
    void draw(std::span<const CanvasVertex> vertices, std::span<const std::uint16_t> indices,
              Picture picture, Area clip);

    /// Ends the frame, and shows it.
    void present();

private:
    struct Parts;

    explicit Canvas(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

} // namespace galley::platform
