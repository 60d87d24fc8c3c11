#pragma once

#include "processors/model/assimp/warnings.h"

#include <assimp/scene.h>

#include <memory>

namespace galley {

/// Runs the one importer of Assimp that `extension` names on `file`. It can open nothing else. The
/// meshes are in the file's own units and axes, their faces have at most three corners, and their
/// positions are finite. Only one thread may be in here at a time.
[[nodiscard]] Result<std::unique_ptr<aiScene>>
read_with_assimp(Bytes file, std::string_view extension, Warnings& warnings);

/// `text` in UTF-8.
[[nodiscard]] std::string string_of(const aiString& text);

} // namespace galley
