// A game's render passes, for the programs of Galley's that draw. <galley/formats/frame.h> says how
// the type of one is declared.
//
//     void draw_outline(const OutlinePass& pass, Frame& frame) {
//         frame.add_effect({.name = "outline",
//                           .shader = pass.shader.address,
//                           .inputs = {frame.slot("depth")},
//                           .target = frame.slot("target"),
//                           .blending = Blending::alpha,
//                           .constants = bytes_of(std::span(&pass.width, 1))});
//     }
//
//     GALLEY_EXTENSION(registrar) { registrar.add_render_pass(draw_outline); }
#pragma once

#include <galley/data/type.h>
#include <galley/extension/abi.h>

namespace galley::extension {

// NOLINTBEGIN(readability-identifier-naming): this folder's rule is for the C enums of abi.h

/// An image or a texture, for one frame.
enum class Image : GalleyImage { none = GALLEY_NO_IMAGE };

/// What the texels of a temporary image are.
enum class ImageFormat : std::uint8_t {
    r8 = GALLEY_IMAGE_R8,
    rgba8 = GALLEY_IMAGE_RGBA8,
    rgba16f = GALLEY_IMAGE_RGBA16F,
};

/// See `GalleyBlending`.
enum class Blending : std::uint8_t {
    none = GALLEY_BLENDING_NONE,
    alpha = GALLEY_BLENDING_ALPHA,
    premultiplied = GALLEY_BLENDING_PREMULTIPLIED,
    additive = GALLEY_BLENDING_ADDITIVE,
    multiply = GALLEY_BLENDING_MULTIPLY,
};

// NOLINTEND(readability-identifier-naming)

/// A pixel shader that runs over all of its target. The members mean what `GalleyEffect`'s do.
struct Effect {
    std::string_view name;
    std::string_view shader;
    std::string_view variant = {};
    std::array<Image, 4> inputs = {};
    Image target = Image::none;
    Blending blending = Blending::none;
    Bytes constants = {};
};

/// What a pass says its work to. A call that is wrong does nothing, and the program reports it.
class Frame {
public:
    /// Sets the struct of `type` at `pass` to what the `.frame` says.
    Frame(GalleyFrame& table, const TypeInfo& type, void* pass);

    /// What shaders get as the time.
    [[nodiscard]] float seconds();

    /// The image of the slot with `key`. None if the frame leaves it out, or for an input that no
    /// pass has drawn into.
    [[nodiscard]] Image slot(std::string_view key);

    /// A texture, as an input. None while it loads.
    [[nodiscard]] Image texture(std::string_view address);

    /// A temporary image. It takes memory only while effects need it.
    [[nodiscard]] Image create_image(std::string_view name, GalleyImageSize size,
                                     ImageFormat format = ImageFormat::rgba16f);

    /// Zeros for none.
    [[nodiscard]] GalleyImageSize size_of(Image image);

    /// It runs after those before it, unless nothing needs what it draws.
    void add_effect(const Effect& effect);

private:
    GalleyFrame* table_;
};

} // namespace galley::extension
