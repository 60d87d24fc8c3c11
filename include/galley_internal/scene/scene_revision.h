// Saving into the text that a person wrote. What has changed is told by two trees that the same
// code made, one as the world was loaded and one as it is now. Only that is carried over to the
// text, so its comments, layout and spelling stay, and go along with an object that moves.
//
//     GALLEY_TRY(load_level(world, bytes_of(xml), types));
//     GALLEY_LET(const SceneTree before, trace_scene(world));
//     edit(world);
//     GALLEY_LET(const SceneTree after, trace_scene(world));
//     GALLEY_LET(const std::string saved, revise_scene_xml(xml, before, after, find_type));
#pragma once

#include <galley_internal/scene/scene_tree.h>

namespace galley {

/// Under this key, each object and folder of a traced tree has the `id` of its entity.
inline constexpr std::string_view entity_key = "_entity";

/// Under this one, an object that has an id and namesakes has a number that changes when those are
/// rearranged. The text may have named it by its place among them, and must then get the id.
inline constexpr std::string_view namesakes_key = "_namesakes";

/// `save_scene` with those two keys, and without the values that a reader takes for granted.
[[nodiscard]] Result<SceneTree> trace_scene(const World& world, const SaveOptions& options = {});

/// `written` changed so that it says what `after` does. It is well-formed XML in UTF-8, and
/// `before` is the trace of the world that was loaded from it alone, before any edit.
[[nodiscard]] Result<std::string> revise_scene_xml(std::string_view written,
                                                   const SceneTree& before, const SceneTree& after,
                                                   TypeFinder find_type);

/// A new document that says what the traced `tree` does, as briefly as a person would.
[[nodiscard]] Result<std::string> write_traced_xml(const SceneTree& tree, TypeFinder find_type);

} // namespace galley
