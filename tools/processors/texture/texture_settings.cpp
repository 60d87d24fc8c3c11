#include "processors/texture/texture_settings.h"

#include <algorithm>

namespace galley {

void describe(EnumType<TextureRole>& type) {
    using enum TextureRole;
    type.name("TextureRole")
        .value("auto", automatic, "Guessed from the words of the file's name.")
        .value("color", color, "sRGB; alpha is transparency.")
        .value("sprite", sprite, "sRGB, exact pixels, no mips.")
        .value("normal", normal, "Unit vectors in red, green and blue.")
        .value("data", data, "Linear; the channels are independent and untouched.")
        .value("mask", mask, "One linear channel: red.")
        .value("height", height, "One linear channel, lossless in 8 or 16 bits.")
        .value("lut", lut, "Linear, exact pixels, no mips.");
}

void describe(EnumType<TextureFormat>& type) {
    using enum TextureFormat;
    type.name("TextureFormat")
        .value("auto", automatic, "By role; uncompressed if tiny or not a multiple of 4.")
        .value("bc7", bc7)
        .value("r8", r8)
        .value("rg8", rg8)
        .value("rgba8", rgba8)
        .value("r16", r16);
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
               "The least alpha that passes a cutout's test.", {.min = 0, .max = 1});
}

std::string_view name_of(TextureRole role) {
    const std::vector<EnumValue>& values = type_of<TextureRole>().values;
    return std::ranges::find(values, static_cast<std::int64_t>(role), &EnumValue::value)->name;
}

} // namespace galley
