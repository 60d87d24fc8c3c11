// The last steps of every reader, from pixels as a file has them to what `decode_image` promises.

#pragma once

#include "processors/texture/images/image_file.h"

namespace galley {

/// How stored pixels lie in the upright picture.
struct Orientation {
    bool from_right = false;  ///< the first pixel is in the rightmost column
    bool from_bottom = false; ///< the first pixel is in the bottom row
    bool transposed = false;  ///< each stored row is a column

    /// From the number that EXIF and TIFF give it. One outside 1 to 8 means upright.
    [[nodiscard]] static constexpr Orientation from_exif(std::uint64_t number) {
        if (number < 1 || number > 8) return {};
        return {number % 4 >= 2, (number - 1) % 4 >= 2, number >= 5};
    }

    friend bool operator==(Orientation, Orientation) = default;
};

/// What a file has done to its colours.
enum class StoredAlpha : std::uint8_t {
    straight,
    premultiplied,
    premultiplied_light, ///< as a GPU has it: before the colour was encoded as sRGB
};

/// Pixels as a file has them. Floats may be NaN or infinite.
struct StoredImage {
    Image image;
    Orientation orientation = {};
    StoredAlpha alpha = StoredAlpha::straight;
    std::vector<Diagnostic> warnings = {};
};

/// Turns the picture upright, makes floats finite, divides by alpha and rounds, as far as `stored`
/// needs it and `options` ask for it.
[[nodiscard]] DecodedImage finish_image(StoredImage stored, const DecodeOptions& options);

} // namespace galley
