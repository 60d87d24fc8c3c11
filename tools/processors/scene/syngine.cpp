#include "processors/scene/syngine.h"

#include "processors/scene/syngine_fields.h"
#include "processors/scene/syngine_numbering.h"
#include "processors/scene/syngine_paths.h"
#include "processors/scene/syngine_sets.h"

#include <galley/core/text.h>
#include <galley/data/xml_values.h>

#include <algorithm>

namespace galley {
namespace {

/// An attribute that gives away a component under another's number.
struct Telltale {
    std::string_view kind, attribute;
};
constexpr Telltale telltales[] = {{"Mesh", "hasTextures"}, {"RigidBody", "restitution"}};

/// The engine's shapes by their numbers. The first `our_shapes` are values of `BodyShape`.
constexpr std::string_view shapes[] = {
    "sphere",      "box",   "capsule", "tapered capsule", "cylinder", "tapered cylinder", "cone",
    "convex hull", "plane", "mesh",    "compound"};
constexpr std::size_t our_shapes = 3;

/// The number in the `shape` of a rigid body, which is a sphere if it has none.
Result<std::size_t> shape_of(const DataNode& body) {
    const DataNode* shape = body.find("shape");
    if (!shape) return std::size_t{0};
    const std::string_view text = shape->as_string().value_or("");
    const auto number = read_xml_attribute(text, type_of<std::uint64_t>()).as_unsigned();
    if (number && *number < std::size(shapes)) return static_cast<std::size_t>(*number);
    return Error{
        ErrorCode::invalid,
        concat('\'', text, "' is no shape of Syngine's: 0 is a sphere, 1 a box and 2 a capsule"),
        shape->position()};
}

/// Translates one object, instance or override.
class PartTranslator {
public:
    PartTranslator(Context& context, Numbering numbering, DataNode& part)
        : context_(context), numbering_(numbering), part_(part) {}

    Result<void> run() &&;

private:
    [[nodiscard]] bool changes_prefab() const {
        return part_.find("prefab") || part_.find("target");
    }

    Result<void> translate_keys();
    Result<void> translate_components(DataNode& components);
    Result<std::optional<DataNode>> take_ours(DataNode& theirs, std::string_view kind,
                                              const SyngineId& id);
    void check_id(const DataNode& theirs, std::string_view kind, const SyngineId& id);
    Result<void> keep(std::string name, const DataNode& element);

    Context& context_;
    Numbering numbering_;
    DataNode& part_;
    std::vector<AttributeSet> sets_;
};

Result<void> PartTranslator::keep(std::string name, const DataNode& element) {
    // An override's list takes the place of the prefab's, which would lose all its other sets.
    if (changes_prefab()) {
        return Error{
            ErrorCode::invalid,
            concat("this would be the attribute set '", name, "', which cannot be added to ",
                   "those of a prefab\nput it in the prefab, or replace all its sets with ",
                   "an AttributeSets component here"),
            element.position()};
    }
    GALLEY_LET(std::vector<Attribute> attributes, flatten_element(element));
    sets_.push_back({std::move(name), std::move(attributes)});
    return {};
}

Result<void> PartTranslator::translate_keys() {
    if (changes_prefab()) return {}; // the engine has no such parts, so a strange key is a mistake
    DataNode ours = DataNode::object(), theirs = DataNode::object();
    ours.set_position(part_.position());
    for (const auto& [key, value, key_position] : part_.members()) {
        const bool is_ours =
            part_types().object.field(key) || !(value.as_string() || value.is_object());
        // Moved, since a copy of `children` at each level would take quadratic time.
        (is_ours ? ours : theirs).set(key, std::move(*part_.find(key)), key_position);
    }
    part_ = std::move(ours);
    warn_of_misspellings(context_, theirs, part_types().object, "GameObject");
    return theirs.members().empty() ? Result<void>() : keep("GameObject", theirs);
}

void PartTranslator::check_id(const DataNode& theirs, std::string_view kind, const SyngineId& id) {
    if (kind.empty() && !is_engine_id(id.number)) return warn_unless_own(id, context_);
    for (const Telltale& telltale : telltales) {
        if (telltale.kind == kind || !theirs.find(telltale.attribute)) continue;
        context_.report(
            {.severity = Severity::warning,
             .position = id.position,
             .message = concat("type ", id.number, " is read as ",
                               kind.empty() ? "an attribute set" : kind, ", but '",
                               telltale.attribute, "' belongs to a ", telltale.kind),
             .help = "if it is one, give it that type's number; docs/syngine.md lists them"});
    }
}

/// Our component for `theirs`, if we have one. What that cannot hold stays in `theirs`.
Result<std::optional<DataNode>> PartTranslator::take_ours(DataNode& theirs, std::string_view kind,
                                                          const SyngineId& id) {
    const auto replace = [&](std::string_view key, std::string_view text) {
        DataNode* value = theirs.find(key);
        if (value && value->as_string())
            *value = read_xml_attribute(text, type_of<std::string>(), value->position());
    };
    const auto take = [&](const TypeInfo& type, Misfits misfits = Misfits::refused) {
        warn_of_misspellings(context_, theirs, type, kind);
        return take_fields(context_, theirs, type, id, misfits);
    };
    // The engine's cameras and lights have no fixed form. A change to a prefab can keep nothing.
    const Misfits leniency = changes_prefab() ? Misfits::refused : Misfits::kept;
    if (kind == "Camera") return take(type_of<Camera>(), leniency);
    if (kind == "Light") return take(type_of<Light>(), leniency);
    if (kind == "Transform") return take(type_of<Transform>());
    if (kind == "Mesh") {
        replace("path", find_syngine_mesh(context_, theirs));
        return take(type_of<MeshInstance>());
    }
    if (kind != "RigidBody") return std::nullopt;

    GALLEY_LET(const std::size_t shape, shape_of(theirs));
    if (shape < our_shapes) {
        replace("shape", shapes[shape]);
        return take(type_of<RigidBody>());
    }
    context_.report({.severity = Severity::warning,
                     .position = theirs.find("shape")->position(),
                     .message = concat("a RigidBody cannot be a ", shapes[shape],
                                       ", so this one is only the attribute set 'RigidBody'"),
                     .help = "make the body from that set in the game, or use shape 0, 1 or 2"});
    return std::nullopt;
}

Result<void> PartTranslator::translate_components(DataNode& components) {
    std::vector<DataNode> translated;
    Namesakes names;
    for (DataNode& component : components.items()) {
        const std::optional<SyngineId> id = syngine_id_of(component);
        if (!id) {
            translated.push_back(std::move(component));
            continue;
        }
        component.remove(type_key_of(component));
        const std::string_view kind = syngine_kind(id->number, numbering_);
        check_id(component, kind, *id);
        // An entity has one of each of our components; "Mesh#2" matches none.
        std::string name = names.next(kind.empty() ? concat(id->number) : std::string(kind));
        GALLEY_LET(std::optional<DataNode> ours, take_ours(component, name, *id));
        if (!ours || !component.members().empty()) GALLEY_TRY(keep(std::move(name), component));
        if (ours) translated.push_back(*std::move(ours));
    }
    const Position place = components.position();
    components = DataNode::array(std::move(translated));
    components.set_position(place);
    return {};
}

Result<void> PartTranslator::run() && {
    GALLEY_TRY(translate_keys());
    if (DataNode* components = part_.find("components"); components && components->is_array())
        GALLEY_TRY(translate_components(*components));
    if (!sets_.empty()) add_attribute_sets(part_, std::move(sets_));
    return {};
}

} // namespace

Result<void> translate_syngine(SceneTree& tree, Context& context) {
    std::vector<SyngineId> ids;
    bool has_their_keys = false;
    for_each_part(tree, [&](DataNode& part) {
        has_their_keys |= part.find("type") || part.find("gizmo");
        const DataNode* components = part.find("components");
        if (!components) return;
        for (const DataNode& component : components->items()) {
            if (const std::optional<SyngineId> id = syngine_id_of(component)) ids.push_back(*id);
        }
    });
    if (ids.empty() && !has_their_keys) return {};

    GALLEY_LET(const Numbering numbering, settle_numbering(ids, context));
    Result<void> translated;
    for_each_part(tree, [&](DataNode& part) {
        if (translated && !part.find("folder"))
            translated = PartTranslator(context, numbering, part).run();
    });
    return translated;
}

} // namespace galley
