// The two ways in which glTF wraps bytes: the GLB file, and the URI.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

namespace galley {

/// The parts of a source, which point into it.
struct GltfContainer {
    Bytes json;
    std::optional<Bytes> binary; ///< a GLB's own buffer
    bool is_glb = false;
};

/// Tells GLB from JSON by content, whatever the file is called.
[[nodiscard]] Result<GltfContainer> open_gltf_container(Bytes source);

/// Whether `uri` holds its bytes itself.
[[nodiscard]] bool is_data_uri(std::string_view uri);

/// The bytes of a `data:` URI.
[[nodiscard]] Result<Buffer> decode_data_uri(std::string_view uri);

/// The path that a URI names, with `%20` and the like decoded. One on a network is an error.
[[nodiscard]] Result<std::string> path_of_uri(std::string_view uri);

} // namespace galley
