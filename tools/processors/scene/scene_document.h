// The source of a prefab or a level, as a tree.

#pragma once

#include "cook/interface/handler.h"
#include "documents/syntax.h"

#include <galley_internal/scene/scene_tree.h>

namespace galley {

struct SceneDocument {
    SceneTree tree;
    DocumentSyntax syntax = DocumentSyntax::xml;
};

/// Reads XML or JSON, told by content. One of another kind than `kind` is an error.
[[nodiscard]] Result<SceneDocument> read_scene_document(Bytes source, SceneKind kind,
                                                        TypeFinder find_type, SourceLimits limits);

/// Whether `head`, the start of any file, is XML whose root is `Prefab`.
[[nodiscard]] bool starts_as_prefab(Bytes head);

/// Whether `head` starts as neither XML nor JSON does.
[[nodiscard]] bool is_no_scene(Bytes head);

/// Every asset that `document` names, in editor-only objects too. `source` is what it was read
/// from.
[[nodiscard]] Result<std::vector<WrittenPath>>
list_scene_paths(SceneDocument document, Bytes source, const TypeRegistry& types);

} // namespace galley
