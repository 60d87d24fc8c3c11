#include "processors/frame/frame_document.h"

#include <galley/core/text.h>
#include <galley_internal/data/suggestion.h>
#include <galley_internal/formats/frame_passes.h>

#include <algorithm>

namespace galley {
namespace {

using Names = std::span<const std::string_view>;

Error invalid(Position position, const auto&... words) {
    return {ErrorCode::invalid, concat(words...), position};
}

/// "; did you mean 'x'?", or else all of `known` after `lead`.
std::string hint(std::string_view word, Names known, std::string_view lead) {
    std::string text = suggestion(word, known);
    if (!text.empty()) return text;
    for (const std::string_view name : known)
        text += text.empty() ? concat("; ", lead, ' ', name) : concat(", ", name);
    return text;
}

/// A key without a value stands for an empty table.
Result<void> check_table(const DataNode& node, std::string_view what) {
    if (node.is_object() || node.is_null()) return {};
    return invalid(node.position(), what, " must be a table, not ", name_of(node.kind()));
}

Result<void> check_keys(const DataNode& table, Names known) {
    for (const auto& [key, value, position] : table.members()) {
        if (std::ranges::count(known, key) == 0)
            return invalid(position, "unknown key '", key, '\'', hint(key, known, "the keys are"));
    }
    return {};
}

Result<void> check_version(const DataNode& root) {
    const DataNode* node = root.find("version");
    if (node == nullptr) {
        return invalid(root.position(),
                       "a frame needs a version; start it with 'version: ", frame_document_version,
                       '\'');
    }
    const std::int64_t version = node->as_integer().value_or(0);
    if (version < 1) return invalid(node->position(), "version must be a whole number from 1 up");
    if (version <= frame_document_version) return {};
    return Error{ErrorCode::unsupported,
                 concat("this frame has version ", version, ", and this Galley reads up to ",
                        frame_document_version, "; use a newer Galley"),
                 node->position()};
}

Result<WrittenImage> read_image(const DataNode::Member& entry) {
    const auto& [name, keys, position] = entry;
    if (name.empty()) return invalid(position, "a resource needs a name");
    if (name == screen_image) {
        return invalid(position, "'screen' is the image that the frame is asked to draw into, and "
                                 "is not declared; remove it, or choose another name");
    }
    const std::string path = concat("resources.", name);
    constexpr std::string_view known[] = {"format", "scale", "size", "samples"};
    GALLEY_TRY(check_table(keys, path));
    GALLEY_TRY(check_keys(keys, known));
    if (const DataNode* samples = keys.find("samples");
        samples != nullptr && samples->as_number() != 1 && samples->as_number() != 4)
        return invalid(samples->position(), path, ".samples must be 1 or 4");
    GALLEY_LET(FrameImage image,
               from_node<FrameImage>(keys.is_null() ? DataNode::object() : keys, path));
    if (const DataNode::Member* scale = keys.find_member("scale"); scale != nullptr && image.size)
        return invalid(scale->key_position, path, " has both a scale and a size; keep one");
    image.name = name;
    return WrittenImage{std::move(image), position};
}

const TypeInfo* pass_type(std::string_view name, const KnownTypes& types) {
    for (const TypeInfo* type : builtin_pass_types()) {
        if (pass_name_of(*type) == name) return type;
    }
    const TypeInfo* type = types.find(concat(name, "Pass"));
    return type != nullptr && !pass_name_of(*type).empty() ? type : nullptr;
}

/// The names of the fields of `type` that are slots, or of those that are not.
std::vector<std::string_view> field_names(const TypeInfo& type, bool slots) {
    std::vector<std::string_view> names;
    for (const FieldInfo& field : type.fields) {
        if (slot_kind_of(*field.type).has_value() == slots) names.emplace_back(field.name);
    }
    return names;
}

Result<WrittenSlot> read_slot(const WrittenPass& pass, const DataNode::Member& entry) {
    const auto& [key, value, position] = entry;
    WrittenSlot slot = {key, {}, std::string(value.as_string().value_or("")), value.position()};
    if (pass.type != nullptr) {
        const FieldInfo* field = pass.type->field(key);
        if (field == nullptr) {
            const std::string advice = hint(key, field_names(*pass.type, true), "it has");
            return invalid(position, "the pass ", pass.name, " has no slot '", key, '\'',
                           advice.empty() ? "; it takes no resources" : advice);
        }
        slot.name = field->name;
        slot.kind = slot_kind_of(*field->type);
        if (!slot.kind) return invalid(position, '\'', key, "' belongs under 'settings'");
    }
    if (!value.as_string()) {
        return invalid(value.position(), '\'', key, "' must be the name of a resource, not ",
                       name_of(value.kind()));
    }
    return slot;
}

/// Whether each field of the pass's type is where it belongs, and no slot is missing.
Result<void> check_fields(const WrittenPass& pass) {
    for (const auto& [key, value, position] : pass.settings.members()) {
        const FieldInfo* field = pass.type->field(key);
        if (field != nullptr && slot_kind_of(*field->type))
            return invalid(position, '\'', key, "' belongs under 'resources'");
        if (field != nullptr || key == version_key || pass.type->previous != nullptr) continue;
        const std::string advice = hint(key, field_names(*pass.type, false), "it has");
        return invalid(position, "the pass ", pass.name, " has no setting '", key, '\'',
                       advice.empty() ? "; it takes no settings" : advice);
    }
    for (const FieldInfo& field : pass.type->fields) {
        if (field.type->kind == TypeInfo::Kind::optional || !slot_kind_of(*field.type)) continue;
        if (std::ranges::count(pass.slots, field.name, &WrittenSlot::name) != 0) continue;
        return invalid(pass.position, "the pass ", pass.name, " needs an image for '", field.name,
                       "'; name one under its 'resources'");
    }
    return {};
}

Result<WrittenPass> read_pass(const DataNode& entry, const KnownTypes& types) {
    constexpr std::string_view known[] = {"pass", "enabled", "resources", "settings"};
    GALLEY_TRY(check_keys(entry, known));
    const DataNode* kind = entry.find("pass");
    const std::string_view name = kind != nullptr ? kind->as_string().value_or("") : "";
    const Position position = (kind != nullptr ? *kind : entry).position();
    if (name.empty()) return invalid(position, "a pass must say what it is, as in 'pass: Opaque'");

    WrittenPass pass = {std::string(name), position, pass_type(name, types)};
    if (const DataNode* enabled = entry.find("enabled")) {
        GALLEY_LET(pass.enabled, from_node<bool>(*enabled, "enabled"));
    }
    if (const DataNode* slots = entry.find("resources")) {
        GALLEY_TRY(check_table(*slots, "the resources of a pass"));
        for (const DataNode::Member& member : slots->members()) {
            GALLEY_LET(pass.slots.emplace_back(), read_slot(pass, member));
        }
    }
    if (const DataNode* settings = entry.find("settings")) {
        GALLEY_TRY(check_table(*settings, "settings"));
        if (settings->is_object()) pass.settings = *settings;
    }
    if (pass.type != nullptr) GALLEY_TRY(check_fields(pass));
    return pass;
}

} // namespace

Result<FrameDocument> read_frame_document(Bytes source, SourceLimits limits,
                                          const KnownTypes& types) {
    GALLEY_LET(const DataNode root,
               read_tree(source, DocumentSyntax::yaml, {limits.document_nesting}));
    GALLEY_TRY(check_table(root, "a frame"));
    GALLEY_TRY(check_version(root)); // first, since a newer frame may have any keys
    constexpr std::string_view known[] = {"version", "material", "meshlets", "resources", "passes"};
    GALLEY_TRY(check_keys(root, known));

    FrameDocument document;
    for (const char* key : {"material", "meshlets"}) {
        if (const DataNode* value = root.find(key)) document.outline.set(key, *value);
    }
    if (const DataNode* images = root.find("resources")) {
        GALLEY_TRY(check_table(*images, "resources"));
        for (const DataNode::Member& entry : images->members()) {
            GALLEY_LET(document.images.emplace_back(), read_image(entry));
        }
    }
    const DataNode::Member* passes = root.find_member("passes");
    document.passes_position = passes != nullptr ? passes->key_position : root.position();
    if (passes == nullptr || !passes->value.is_array())
        return invalid(document.passes_position, "a frame needs a list of 'passes'");
    for (const DataNode& entry : passes->value.items()) {
        GALLEY_LET(document.passes.emplace_back(), read_pass(entry, types));
    }
    return document;
}

Error unknown_pass(const WrittenPass& pass, const KnownTypes& types) {
    const std::vector<std::string> registered = types.names();
    std::vector<std::string_view> names;
    for (const TypeInfo* type : builtin_pass_types()) names.push_back(pass_name_of(*type));
    constexpr std::string_view suffix = "Pass";
    for (const std::string_view name : registered) {
        if (name.ends_with(suffix)) names.push_back(name.substr(0, name.size() - suffix.size()));
    }
    std::string_view meant = pass.name;
    if (meant.ends_with(suffix)) meant.remove_suffix(suffix.size());
    std::string message =
        concat("unknown pass '", pass.name, '\'', hint(meant, names, "there are"));
    if (!message.ends_with('?')) {
        message += concat("\na pass of your own is a type called ", meant,
                          "Pass, from a module, a plugin or a schema");
    }
    return {ErrorCode::not_found, std::move(message), pass.position};
}

bool is_builtin_pass(const TypeInfo& type) {
    return std::ranges::count(builtin_pass_types(), &type) != 0;
}

} // namespace galley
