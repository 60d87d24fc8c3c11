// Widgets that are generated from a type. They change nothing: they say what the user asks for, and
// the caller makes a command of it.
//
//     if (const auto edit = edit_fields(ui, type, value, {.name = "inspector/Light"})) ...

#pragma once

#include "editor/ui/ui.h"

#include <galley/data/type_info.h>

namespace galley::editor {

/// A drag is one `begin`, any number of `change` and one `end`, each with the value so far. The
/// widget shows that value meanwhile, whether or not the caller applies it.
enum class EditPhase : std::uint8_t { whole, begin, change, end };

struct ValueEdit {
    DataNode value; ///< canonical, and within its range
    EditPhase phase = EditPhase::whole;
};

struct FieldEdit {
    std::string field; ///< of the struct itself, however deep the change is
    DataNode value;    ///< all of that field
    EditPhase phase = EditPhase::whole;
    bool reverts = false; ///< the override is to go; `value` is then the field's default
};

/// An entity as a picker lists it.
struct EntityItem {
    std::string name;
    DataNode value; ///< what a field that refers to it holds
};

/// How fields refer to entities. Without these, such a field can only be read.
struct EntityChoices {
    std::function<std::string(const DataNode& value)> name_of = {};
    std::function<std::vector<EntityItem>(std::string_view part)> find = {}; ///< "None" included
    std::function<DataNode(Entity dropped)> value_of = {};
};

struct FieldOptions {
    /// Its id, and the group of its widgets' names: `NAME/mips`, `NAME/position/0`. The words of an
    /// enum that is open are `choice/WORD`, and the arrow of an override is `NAME/mips/revert`.
    std::string_view name;

    /// Such fields are marked, and can be reverted.
    std::function<bool(const FieldInfo&)> is_overridden = {};

    EntityChoices entities = {};
    bool is_read_only = false;
};

/// A row for each field of the struct `type`. One that `value` lacks shows its default. Three or
/// four floats are a colour if the field's name says so, and four called `rotation` are angles.
[[nodiscard]] std::optional<FieldEdit>
edit_fields(Ui& ui, const TypeInfo& type, const DataNode& value, const FieldOptions& options);

/// The widget of one field alone, as wide as the next item, without a label: for a graph's node.
/// Only `name`, `type` and `range` of `field` count. It is no struct or vector.
[[nodiscard]] std::optional<ValueEdit>
edit_value(Ui& ui, const FieldInfo& field, const DataNode& value, const FieldOptions& options);

} // namespace galley::editor
