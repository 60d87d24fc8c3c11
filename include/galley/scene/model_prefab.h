#pragma once

#include <galley/core/function_ref.h>
#include <galley/formats/model.h>
#include <galley/formats/skeleton.h>

namespace galley {

struct Light;

/// The component for a model's light.
[[nodiscard]] Light light_of(const ModelLight& from);

/// Gives the cooked skeleton at an address. An error, such as `pending`, is passed on.
using SkeletonFinder = FunctionRef<Result<SkeletonView>(std::string_view address)>;

/// A `PFB` payload that has a top entity called `name`, and below it one for each node of the
/// model's default scene, with its `Transform`, `MeshNode`, `Light` and `Camera`, and for each
/// bone that those need. A node's key is its name, as in a document. This is what an instance of a
/// model is an instance of.
[[nodiscard]] Result<Buffer> prefab_of(const ModelView& model, std::string_view name,
                                       SkeletonFinder find_skeleton);

} // namespace galley
