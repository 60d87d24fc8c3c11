// Instances of prefabs and models in a world that is being edited. An override is whatever differs
// from the prefab, or what the document has stated even though it does not.

#pragma once

#include "editor/level/edit.h"

#include <galley_internal/scene/editing.h>

namespace galley::editor {

/// A copy of the `Authoring` of `entity`, to change and set again; the default if it has none.
[[nodiscard]] Authoring authoring_of(const World& world, Entity entity);

[[nodiscard]] bool is_folder(const World& world, Entity entity);

/// Whether `entity` is the top of an instance.
[[nodiscard]] bool is_instance(const World& world, Entity entity);

/// An entity that stands for one of a prefab's.
struct InstanceMember {
    PrefabLink link;
    std::size_t index = 0; ///< 0 for the top

    [[nodiscard]] Entity top() const { return link.members()[0]; }
    [[nodiscard]] Entity entity() const { return link.members()[index]; }
    [[nodiscard]] Entity original() const { return link.originals()[index]; }

    /// The prefab's component of that name, with references that lead to this instance's entities.
    [[nodiscard]] std::optional<AnyValue> inherited(std::string_view component) const;
};

[[nodiscard]] std::optional<InstanceMember> member_of(const World& world, Entity entity);

/// Whether `entity` comes from a prefab and is not the instance's top, so that it cannot move.
[[nodiscard]] bool is_inherited(const World& world, Entity entity);

/// How one member differs from the prefab.
struct Overrides {
    bool name = false;
    bool active = false;
    bool tags = false;
    std::vector<std::pair<std::string, std::string>> fields =
        {};                              ///< each a component's and its own
    std::vector<std::string> added = {}; ///< components
    std::vector<std::string> removed = {};

    [[nodiscard]] bool has(std::string_view component, std::string_view field) const;
    [[nodiscard]] bool is_empty() const;
};

[[nodiscard]] Overrides overrides_of(const World& world, const InstanceMember& member);

/// Calls `visit` for each reference to an entity in `component`.
void for_each_reference(AnyValue& component, FunctionRef<void(Entity&)> visit);

enum class KeepOverrides : bool { no, yes };

/// Makes `top` an instance of `prefab`. What it had from another version keeps its handles, so
/// references hold, and objects that were added to it stay. It gives the keys of those objects that
/// had overrides and that `prefab` lacks. The deletion of the one with the key `restored` is not
/// kept.
[[nodiscard]] Result<std::vector<std::string>> link_instance(Edit& edit, Entity top,
                                                             const PrefabLink& prefab,
                                                             KeepOverrides keep,
                                                             std::string_view restored = {});

} // namespace galley::editor
