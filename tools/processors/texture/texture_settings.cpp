#include "processors/texture/texture_settings.h"

#include <algorithm>

namespace galley {
namespace {

constexpr PixelFormat stored_as(TextureFormat format) {
    return static_cast<PixelFormat>(static_cast<int>(format) - 1);
}
static_assert(stored_as(TextureFormat::astc8x8) == PixelFormat::astc8x8);

} // namespace

void describe(EnumType<TextureRole>& type) {
    using enum TextureRole;
    type.name("TextureRole")
        .value("auto", automatic, "Guessed from the words of the file's name.")
        .value("color", color, "sRGB, or as hdr if the pixels are floats; alpha is transparency.")
        .value("sprite", sprite, "sRGB, exact pixels, no mips.")
        .value("normal", normal, "Unit vectors in red, green and blue.")
        .value("data", data, "Linear; the channels are independent and untouched.")
        .value("mask", mask, "One linear channel: red.")
        .value("height", height, "One linear channel, lossless in 8 or 16 bits.")
        .value("lut", lut, "Linear, exact pixels, no mips.")
        .value("hdr", hdr, "Linear light in floats, which may exceed 1.");
}

void describe(EnumType<TextureFormat>& type) {
    using enum TextureFormat;
    type.name("TextureFormat")
        .value("auto", automatic, "By role; uncompressed if tiny or not a multiple of 4.");
    for (const TextureFormat format :
         {bc1, bc3, bc4, bc5, bc6h, bc7, astc4x4, astc6x6, astc8x8, r8, rg8, rgba8, r16, rgba16f}) {
        type.value(name_of(stored_as(format)), format);
    }
}

void describe(EnumType<TextureCompression>& type) {
    using enum TextureCompression;
    type.name("TextureCompression")
        .value("bc", bc, "BC4 to BC7, for desktops and consoles.")
        .value("astc", astc, "For phones; needs the program astcenc.")
        .value("none", none, "No blocks.");
}

void describe(EnumType<EncodeQuality>& type) {
    using enum EncodeQuality;
    type.name("EncodeQuality").value("fast", fast).value("default", normal).value("best", best);
}

void describe(EnumType<TextureAlpha>& type) {
    using enum TextureAlpha;
    type.name("TextureAlpha")
        .value("straight", straight, "Colour is stored as it is.")
        .value("premultiply", premultiply, "Colour is multiplied by alpha, in linear light.")
        .value("cutout", cutout, "The same share of each mip passes the alpha test.");
}

void describe(StructType<TextureSettings>& type) {
    type.name("TextureSettings")
        .field("role", &TextureSettings::role, "What the pixels mean.")
        .field("format", &TextureSettings::format, "How the texels are stored.")
        .field("quality", &TextureSettings::quality, "How long the block encoder searches.")
        .field("mips", &TextureSettings::mips,
               "Whether to make mips. Unless set, every role but sprite and lut has them.")
        .field("max_size", &TextureSettings::max_size,
               "A longer side is scaled down to this many pixels; 0 is no limit.")
        .field("alpha", &TextureSettings::alpha, "How the game uses alpha.")
        .field("alpha_cutoff", &TextureSettings::alpha_cutoff,
               "The least alpha that passes a cutout's test.", {.min = 0, .max = 1})
        .field("compression", &TextureSettings::compression,
               "The blocks that the format auto chooses from; astc for the target mobile.")
        .field("wrap", &TextureSettings::wrap,
               "Whether the image tiles, so that its mips are filtered across its edges.")
        .field("flip_green", &TextureSettings::flip_green, "Whether a normal map's y is negated.")
        .field("cube", &TextureSettings::cube, "Whether a panorama, or six faces, make a cube map.")
        .field("encode", &TextureSettings::encode,
               "If false, what a block encoder would be given is stored uncompressed.");
}

std::optional<PixelFormat> pixel_format(TextureFormat format) {
    if (format == TextureFormat::automatic) return std::nullopt;
    return stored_as(format);
}

DataNode texture_defaults_for(std::string_view target) {
    return target == "mobile" ? DataNode::object({{"compression", "astc"}}) : DataNode::object();
}

std::string_view name_of(TextureRole role) {
    const std::vector<EnumValue>& values = type_of<TextureRole>().values;
    return std::ranges::find(values, static_cast<std::int64_t>(role), &EnumValue::value)->name;
}

} // namespace galley
