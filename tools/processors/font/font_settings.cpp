#include "processors/font/font_settings.h"

namespace galley {

void describe(StructType<FontAxisSetting>& type) {
    type.name("FontAxisSetting")
        .field("tag", &FontAxisSetting::tag, "The axis's four letters, such as wght.")
        .field("value", &FontAxisSetting::value, "In the axis's own units, such as 700.");
}

void describe(StructType<FontSettings>& type) {
    type.name("FontSettings")
        .field("ranges", &FontSettings::ranges,
               "What to cook: U+20AC, U+0400-04FF, a set such as latin1 or greek, or all. Without "
               "these and characters, what the font has of latin1 and punctuation.")
        .field("characters", &FontSettings::characters, "A text whose characters are cooked too.")
        .field("size", &FontSettings::size, "Texels an em.", {.min = 4, .max = 1024})
        .field("spread", &FontSettings::spread,
               "How many texels the field reaches to each side of an outline.",
               {.min = 1, .max = 128})
        .field("max_size", &FontSettings::max_size, "The longest side that the atlas may have.",
               {.min = 4, .max = 32768})
        .field("index", &FontSettings::index, "Which font of a collection, from 0.", {.max = 65535})
        .field("axes", &FontSettings::axes, "Where a variable font is taken.");
}

} // namespace galley
