#include "processors/font/font_processor.h"

#include "processors/font/font_settings.h"

#include <galley/formats/font.h>
#include <galley/formats/texture.h>

namespace galley {

extern const std::string_view font_code_hash;

namespace {

/// Flattened outlines are far larger than those of the file, but the atlas bounds their number.
std::uint64_t estimate_memory(Bytes /*head*/, std::uint64_t size, const DataNode& all_settings) {
    const auto settings = *from_node<FontSettings>(*all_settings.find(FontSettings::section));
    return size * 3 + std::min(size * 64, std::uint64_t{settings.max_size} * settings.max_size * 6);
}

} // namespace

Handler font_handler() {
    return {.name = "font",
            .code_hash = font_code_hash,
            .libraries = GALLEY_FONT_LIBRARIES,
            .extensions = {"ttf", "otf", "ttc", "otc"},
            .settings = {{FontSettings::section, &type_of<FontSettings>()}},
            .types = {FontView::type(), texture_type(), raw_type()},
            .isolated = true,
            .estimate_memory = estimate_memory};
}

} // namespace galley
