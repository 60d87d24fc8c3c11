#pragma once

#include "cook/interface/context.h"
#include "processors/model/imported_model.h"

namespace galley {

/// The fragment of each part of a model, such as `mesh/Hull`; empty for one that gives no output.
struct Fragments {
    std::vector<std::string> meshes, materials, images, skins, animations;
};

/// A nameless mesh or skin is called after its node, a material after its mesh, an image after its
/// slot, and an animation after a node that it moves.
[[nodiscard]] Fragments name_fragments(const ImportedModel& model);

/// `Context::refer` for another fragment of the source that is being cooked.
[[nodiscard]] Result<std::string> refer_to_own(Context& context, const std::string& fragment,
                                               TypeCode type, EdgeKind kind);

} // namespace galley
