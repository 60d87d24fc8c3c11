#pragma once

#include "processors/texture_documents/document.h"

#include <array>

namespace galley {

/// The value is its place in a pixel.
enum class ColorChannel : std::uint8_t { red, green, blue, alpha };

/// Where one channel of a packed texture comes from.
struct ChannelSource {
    std::optional<std::size_t> image = {};    ///< among the document's images
    std::optional<ColorChannel> channel = {}; ///< of that image, if the document says
    float value = 0;                          ///< where there is no image
    bool invert = false;

    friend bool operator==(const ChannelSource&, const ChannelSource&) = default;
};

/// A `.texture` file.
struct TextureDocument {
    enum class Kind : std::uint8_t { channels, cube, layers };

    Kind kind = Kind::channels;
    std::vector<ImagePath> images = {}; ///< a cube's are in the order of `TextureShape::faces`
    std::array<ChannelSource, 4> channels = {{{}, {}, {}, {.value = 1}}};
};

/// The error is the first mistake, with its place.
[[nodiscard]] Result<TextureDocument> parse_texture_document(Bytes source, SourceLimits limits);

} // namespace galley
