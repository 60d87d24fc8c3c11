// From a description and a shader to a material, for whoever has both in memory.

#pragma once

#include "cook/interface/context.h"

namespace galley {

/// A shader that a material draws with.
struct MaterialShader {
    Reference reference; ///< `{"", "shader"}` for a fragment of the source that is being cooked
    Bytes index;         ///< the payload that it has, or will have
};

/// Checks `description` against `shaders`, of which there is at least one, and emits the `MAT` as
/// the default fragment and the `MIN` as `#instance`. The handler must have both types. If a
/// shader is a stand-in, both hold what the description says, and nothing is laid out.
///
/// `description` is an object with the keys of a `.mat` file (docs/materials.md); its `shader` is
/// not looked at. An error has the position of the key or value at fault. Return it as it is, or
/// with more words: it may be `pending`, since textures are required for their shape.
[[nodiscard]] Result<void> cook_material(Context& context, const DataNode& description,
                                         std::span<const MaterialShader> shaders);

} // namespace galley
