// From the paths in a document to pixels, through the context. Each error and warning lies at the
// path's place in the document.

#pragma once

#include "processors/texture/images/image_file.h"
#include "processors/texture_documents/document.h"

namespace galley {

/// `written`, which has no pattern, as the path that is to be read. One that has to be mended is a
/// warning, and a missing file an error.
[[nodiscard]] Result<ImagePath> find_image(Context& context, const ImagePath& written);

/// The same for one with a pattern, which must match something.
[[nodiscard]] Result<Listing> list_images(Context& context, const ImagePath& written);

/// Decodes `files` on all cores, and gives each image to `take` with its index. The error is that
/// of the first file that fails, and may be `pending`.
Result<void> decode_images(Context& context, std::span<const ImagePath> files,
                           const DecodeOptions& options,
                           FunctionRef<void(std::size_t, Image)> take);

/// The greatest of `depths`, which are those of `files`. An error if only some are floats: nobody
/// has said how much light an integer stands for.
[[nodiscard]] Result<Depth> common_depth(std::span<const ImagePath> files,
                                         std::span<const Depth> depths);

/// What the heads of a document's images tell of the memory that they will take.
struct InputSizes {
    std::vector<ImageHeader> headers; ///< of those that show a size which may be true
    std::uint64_t files = 0;          ///< the context keeps them all
    std::uint64_t decoding = 0;       ///< more, if all are decoded at once
};

[[nodiscard]] InputSizes measure_inputs(NextInput next_input);

} // namespace galley
