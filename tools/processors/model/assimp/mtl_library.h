#pragma once

#include "processors/model/assimp/source_material.h"

namespace galley {

/// A material of a MTL file, with what should be said of it if it is used.
struct LibraryMaterial {
    SourceMaterial material;
    std::vector<SourceMap> unused_maps = {};
};

/// Materials by name.
using MaterialLibrary = std::map<std::string, LibraryMaterial, std::less<>>;

/// Adds the materials in `file`, whose path is `path`, unless `library` has their names already. An
/// error has its place in that file.
[[nodiscard]] Result<void> read_mtl(Bytes file, const std::string& path, MaterialLibrary& library);

} // namespace galley
