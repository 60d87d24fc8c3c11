#include "processors/scene/syngine_fields.h"

#include <galley/core/text.h>
#include <galley/data/xml_values.h>
#include <galley_internal/data/nearest.h>
#include <galley_internal/scene/scene_tree.h>

#include <algorithm>

namespace galley {
namespace {

/// An attribute that the engine writes, and that no field of ours is called.
struct TheirName {
    std::string_view set, attribute;
    std::string_view field = {}; ///< of ours that means the same, if any
};

constexpr TheirName their_names[] = {
    {"GameObject", "type"},
    {"GameObject", "gizmo"},
    {"Mesh", "bundle"},
    {"Mesh", "hasTextures"},
    {"Camera", "fov", "fieldOfView"},
    {"Camera", "eye"},
    {"Camera", "yaw"},
    {"Camera", "pitch"},
    {"Camera", "target"},
    {"Camera", "up"},
};

constexpr std::string_view structure[] = {"Component", "Children", "Override", "GameObject",
                                          "Folder"};

/// The member of `theirs` for `field`: by our name, or else by the engine's. It may be null.
const DataNode::Member* member_for(const DataNode& theirs, const TypeInfo& type,
                                   const FieldInfo& field) {
    if (const DataNode::Member* member = theirs.find_member(field.name)) return member;
    const auto* const other = std::ranges::find_if(their_names, [&](const TheirName& name) {
        return name.set == type.name && name.field == field.name;
    });
    return other == std::end(their_names) ? nullptr : theirs.find_member(other->attribute);
}

/// Whether `value` was a colour with a fourth channel, which it then no longer has.
bool drop_alpha(const FieldInfo& field, DataNode& value) {
    const std::span<DataNode> channels = value.items();
    if (field.name != "color" || channels.size() != 4 || !channels[3].as_number()) return false;
    const Position place = value.position();
    value = DataNode::array({channels[0], channels[1], channels[2]});
    value.set_position(place);
    return true;
}

/// Warns if it does not.
bool fits(Context& context, const TypeInfo& type, const FieldInfo& field, const DataNode& value) {
    const Result<DataNode> whole =
        complete(type, DataNode::object({{field.name, value}}), type.name);
    if (whole) return true;
    context.report({.severity = Severity::warning,
                    .position = value.position(),
                    .message = whole.error().message,
                    .help = concat("the field has its default, and the game finds this value in ",
                                   "the attribute set '", type.name, '\'')});
    return false;
}

/// The attributes that a part with the fields of `type` is known to have.
std::vector<std::string_view> known_attributes(const TypeInfo& type, std::string_view set) {
    std::vector<std::string_view> names;
    for (const FieldInfo& field : type.fields) {
        const TypeInfo* item = field.type->element;
        if (!item || item->kind != TypeInfo::Kind::structure) names.push_back(field.name);
    }
    for (const TheirName& name : their_names) {
        if (name.set == set) names.push_back(name.attribute);
    }
    return names;
}

} // namespace

DataNode take_fields(Context& context, DataNode& theirs, const TypeInfo& type, const SyngineId& id,
                     Misfits misfits) {
    DataNode ours = DataNode::object();
    ours.set_position(theirs.position());
    ours.set("type", type.name, id.position).set_position(id.position);
    for (const FieldInfo& field : type.fields) {
        const DataNode::Member* member = member_for(theirs, type, field);
        if (!member) continue;
        const std::optional<std::string_view> text = member->value.as_string();
        bool is_whole = true;
        if (text != "null") { // how the engine spells a value that it does not have
            DataNode value =
                text ? read_xml_attribute(*text, *field.type, member->value.position(), *text)
                     : member->value;
            if (misfits == Misfits::kept) {
                is_whole = !drop_alpha(field, value);
                if (!fits(context, type, field, value)) continue;
            }
            ours.set(field.name, std::move(value), member->key_position);
        }
        if (is_whole) theirs.remove(std::string(member->key));
    }
    return ours;
}

void warn_of_misspellings(Context& context, const DataNode& theirs, const TypeInfo& type,
                          std::string_view set) {
    if (theirs.members().empty()) return;
    const std::vector<std::string_view> known = known_attributes(type, set);
    for (const auto& [key, value, place] : theirs.members()) {
        const std::string_view name = std::string_view(key).substr(0, key.find('#'));
        if (name.empty() || std::ranges::count(known, name) != 0) continue;
        const bool may_be_structure = value.is_object() && &type == &part_types().object;
        const auto element = may_be_structure ? nearest(name, structure) : std::nullopt;
        const auto attribute = nearest(name, known);
        if (!element && !attribute) continue;
        context.report(
            {.severity = Severity::warning,
             .position = place,
             .message = concat(
                 value.is_object() ? concat('<', name, '>') : concat('\'', name, '\''),
                 " is only kept in the attribute set '", set, "'; did you mean ",
                 element ? concat('<', *element, '>') : concat('\'', *attribute, '\''), '?')});
    }
}

} // namespace galley
