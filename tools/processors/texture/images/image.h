#pragma once

#include <galley/core/bytes.h>

#include <algorithm>
#include <memory>

namespace galley {

class JobSystem;

/// How one channel of one pixel is held. The value is its size in bytes. Floats are linear and
/// finite, and may lie outside 0 to 1, alpha too.
enum class Depth : std::uint8_t { u8 = 1, u16 = 2, f32 = 4 };

/// Pixels as red, green, blue and straight alpha, top row first, without padding.
class Image {
public:
    /// The pixels are left unset, so memory is touched only as they are written. `spare` bytes
    /// follow the last row, for a decoder that works in place.
    Image(std::uint32_t width, std::uint32_t height, Depth depth, std::size_t spare = 0)
        : width_(width), height_(height), depth_(depth),
          pixels_(std::make_unique_for_overwrite<std::uint8_t[]>(row_size() * height + spare)) {}

    [[nodiscard]] std::uint32_t width() const { return width_; }
    [[nodiscard]] std::uint32_t height() const { return height_; }
    [[nodiscard]] Depth depth() const { return depth_; }

    /// In bytes.
    [[nodiscard]] std::size_t row_size() const {
        return std::size_t{width_} * 4 * static_cast<std::size_t>(depth_);
    }

    [[nodiscard]] std::uint8_t* row(std::size_t y) { return pixels_.get() + y * row_size(); }
    [[nodiscard]] const std::uint8_t* row(std::size_t y) const {
        return pixels_.get() + y * row_size();
    }
    [[nodiscard]] Bytes bytes() const { return {pixels_.get(), row_size() * height_}; }

    /// Every channel of every pixel. `Channel` is the type that `depth()` names.
    template <class Channel>
    [[nodiscard]] std::span<Channel> channels() {
        return {reinterpret_cast<Channel*>(pixels_.get()), std::size_t{width_} * height_ * 4};
    }
    template <class Channel>
    [[nodiscard]] std::span<const Channel> channels() const {
        return {reinterpret_cast<const Channel*>(pixels_.get()), std::size_t{width_} * height_ * 4};
    }

    /// How many rows make a job: enough to be worth one, few enough that a large image reaches
    /// every core. A multiple of 4, so that a strip is whole blocks.
    [[nodiscard]] std::uint32_t strip_rows() const { return std::max(8192 / width_, 1U) * 4; }

private:
    std::uint32_t width_;
    std::uint32_t height_;
    Depth depth_;
    std::unique_ptr<std::uint8_t[]> pixels_;
};

/// The same values in channels of another depth, to the nearest; integers hold only 0 to 1. No
/// transfer function is applied.
[[nodiscard]] Image with_depth(Image image, Depth depth);

/// Calls `visit` with a zero of the type that `depth` names, and gives its result.
template <class Visit>
decltype(auto) visit_depth(Depth depth, Visit visit) {
    if (depth == Depth::u8) return visit(std::uint8_t{});
    if (depth == Depth::u16) return visit(std::uint16_t{});
    return visit(float{});
}

/// What an image turns out to hold, whatever channels its file had.
struct ImageSurvey {
    bool colorful = false;    ///< red, green and blue differ somewhere
    bool translucent = false; ///< some alpha is less than full
    bool has_holes = false;   ///< some alpha is zero
    bool visible = false;     ///< some alpha is not zero
};

/// Looks at every pixel.
[[nodiscard]] ImageSurvey survey(const Image& image, JobSystem& jobs);

} // namespace galley
