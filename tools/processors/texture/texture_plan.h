#pragma once

#include <galley/formats/texture.h>

#include "processors/texture/conversion.h"
#include "processors/texture/images/image_file.h"
#include "processors/texture/resize.h"
#include "processors/texture/texture_settings.h"

namespace galley {

/// What a plan depends on of the images that make one texture. They have one size.
struct SourceFacts {
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    std::uint32_t count = 1;
    Depth depth = Depth::u8; ///< the deepest
    ImageSurvey contents = {};
    ValueRange range = {};
    bool inward_normals = false; ///< as those in object space are
};

/// What is to be done to them: the settings, with nothing left to the role or to "auto".
struct TexturePlan {
    TextureShape shape;
    EncodeQuality quality = EncodeQuality::normal;
    std::uint32_t channels = 4; ///< how many of red, green, blue and alpha the game may rely on

    bool panorama = false;   ///< each image gives the six faces of a cube
    Depth depth = Depth::u8; ///< in which mips are made, and from which they are encoded
    Transfer transfer = Transfer::linear;
    Filtering filtering = {};
    bool bleed = false;
    std::uint8_t cutoff = 0; ///< the least alpha that passes a cutout's test; 0 for no cutout
    bool encode = true;

    /// That of the payload: `shape`, but without `encode` in the plain format of its channels.
    [[nodiscard]] TextureShape stored_shape() const;
};

/// Whether the role's pixels are light, as those of the role "auto" are.
[[nodiscard]] bool is_light(TextureRole role);

/// How to decode an image that is to be cooked with `settings`.
[[nodiscard]] DecodeOptions decode_options(const TextureSettings& settings,
                                           std::uint32_t side_limit);

/// The depth that `format` is encoded from.
[[nodiscard]] Depth depth_of(PixelFormat format);

/// With `settings.cube`, `source` is panoramas or the square faces of whole cubes.
[[nodiscard]] TexturePlan plan_texture(const TextureSettings& settings, const SourceFacts& source);

/// A warning for whatever of `source` the plan drops, unless the format is set. A role may have
/// been guessed, so nothing goes in silence.
[[nodiscard]] std::vector<Diagnostic>
losses_of(const TexturePlan& plan, const TextureSettings& settings, const SourceFacts& source);

} // namespace galley
