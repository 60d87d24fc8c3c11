// What the glTF importer needs of Draco, which only a worker links.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

#include <map>

namespace galley {

/// Whole numbers are given as they are stored, and not normalized.
struct DracoAttribute {
    std::uint32_t components = 0;
    bool is_whole = false;
    std::vector<float> values = {};
};

/// Triangles, or points.
struct DracoGeometry {
    std::uint32_t vertex_count = 0;
    std::optional<std::vector<std::uint32_t>> triangles = {};
    std::map<std::uint32_t, DracoAttribute> attributes = {}; ///< by their unique ids
};

/// The bytes may be untrusted.
using DecodeDraco = Result<DracoGeometry> (*)(Bytes compressed);

} // namespace galley
