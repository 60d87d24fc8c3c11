// An `ATL` payload: where each sprite lies in one texture, which is an asset of its own. The
// sprites are in the byte order of their names, so finding one is a binary search in place.
//
//   ATLS  one record: the texture's size and address
//   SPRT  one record a sprite
//   TEXT  the characters of the names and the address

#pragma once

#include <galley/core/result.h>
#include <galley/formats/asset_type.h>

#include <optional>

namespace galley {

/// One image of an atlas. All is in pixels from the top left, and nothing is rotated.
struct Sprite {
    std::string_view name;

    /// The rectangle in the texture. Equal sprites share one; a wholly transparent sprite that was
    /// trimmed has an empty one.
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    /// Where that rectangle lay in the original image, before transparent edges were trimmed.
    std::uint32_t offset_x = 0;
    std::uint32_t offset_y = 0;
    std::uint32_t original_width = 0;
    std::uint32_t original_height = 0;

    friend bool operator==(const Sprite&, const Sprite&) = default;
};

/// A cooked atlas, viewed in place. Valid while the bytes that it was opened on live.
class AtlasView {
public:
    /// What a catalog must say of an asset for it to be opened as this.
    [[nodiscard]] static AssetType type();

    /// Checks every name and rectangle, so `payload` may be untrusted.
    [[nodiscard]] static Result<AtlasView> open(Bytes payload);

    /// The address of the `T2D` that holds the pixels.
    [[nodiscard]] std::string_view texture() const { return texture_; }
    /// Of that texture's mip 0.
    [[nodiscard]] std::uint32_t width() const { return width_; }
    /// Of that texture's mip 0.
    [[nodiscard]] std::uint32_t height() const { return height_; }

    /// The number of sprites.
    [[nodiscard]] std::size_t sprite_count() const;
    /// `index` must be below `sprite_count()`.
    [[nodiscard]] Sprite sprite(std::size_t index) const;

    /// The sprite of exactly that name, if there is one.
    [[nodiscard]] std::optional<Sprite> find(std::string_view name) const;

private:
    AtlasView() = default;
    [[nodiscard]] Result<void> check() const;

    std::string_view texture_;
    std::uint32_t width_ = 0;
    std::uint32_t height_ = 0;
    Bytes sprites_, text_;
};

/// All that an atlas is written from. Someone else owns it.
struct AtlasContent {
    std::string_view texture;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::span<const Sprite> sprites; ///< in the byte order of their names, which all differ
};

/// A payload for `AtlasView`.
[[nodiscard]] Buffer write_atlas(const AtlasContent& atlas);

} // namespace galley
