#pragma once

#include "processors/geometry/imported_mesh.h"
#include "processors/geometry/imported_rig.h"

namespace galley {

/// A name for each node that no other has; see `SkeletonBone::name`.
[[nodiscard]] std::vector<std::string> distinct_names(std::span<const ImportedNode> nodes);

/// For each node, in its own space, how far from it the farthest vertex lies that follows it, as
/// its mesh's or as a joint's, with morph weights from -1 to 1.
[[nodiscard]] std::vector<double> carried_radii(std::span<const ImportedNode> nodes,
                                                std::span<const ImportedMesh> meshes,
                                                std::span<const ImportedSkin> skins);

/// The `SKL` payload of `skin`. `names` is from `distinct_names`.
[[nodiscard]] Buffer build_skeleton(const ImportedSkin& skin, std::span<const ImportedNode> nodes,
                                    std::span<const std::string> names);

} // namespace galley
