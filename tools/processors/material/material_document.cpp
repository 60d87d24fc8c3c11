#include "processors/material/material_document.h"

#include "cook/interface/notes.h"
#include "documents/json_schema.h"
#include "documents/syntax.h"
#include "processors/data/written_paths.h"

#include <galley/core/text.h>
#include <galley_internal/data/suggestion.h>

#include <algorithm>
#include <numbers>

namespace galley {
namespace {

template <class Enum>
void describe_up_to(EnumType<Enum>& type, std::string_view name, Enum last) {
    type.name(name);
    for (std::uint8_t i = 0; i <= static_cast<std::uint8_t>(last); ++i)
        type.value(name_of(Enum{i}), Enum{i});
}

} // namespace

// Look-up by argument does not reach into an unnamed namespace.
static void describe(EnumType<Blend>& type) {
    describe_up_to(type, "Blend", Blend::multiply);
}

static void describe(EnumType<Cull>& type) {
    describe_up_to(type, "Cull", Cull::none);
}

static void describe(EnumType<DepthTest>& type) {
    describe_up_to(type, "DepthTest", DepthTest::always);
}

static void describe(EnumType<Filter>& type) {
    describe_up_to(type, "Filter", Filter::linear);
}

static void describe(EnumType<Wrap>& type) {
    describe_up_to(type, "Wrap", Wrap::clamp);
}

namespace {

constexpr NumberRange finite = {-1e30, 1e30};

struct StateKeys {
    std::optional<Blend> blend;
    std::optional<Cull> cull;
    std::optional<DepthTest> depth_test;
    std::optional<bool> depth_write;
    std::optional<float> depth_bias;
};

void describe(StructType<StateKeys>& type) {
    type.name("RenderState")
        .field("blend", &StateKeys::blend, "How a pixel meets what lies behind it.")
        .field("cull", &StateKeys::cull, "Which side of a triangle is not drawn.")
        .field("depth_test", &StateKeys::depth_test, "Where a pixel must lie to be drawn.")
        .field("depth_write", &StateKeys::depth_write, "By default, unless it is blended.")
        .field("depth_bias", &StateKeys::depth_bias, "Towards the camera, in steps.", finite);
}

enum class MipFilter : std::uint8_t { nearest, linear, none };

void describe(EnumType<MipFilter>& type) {
    type.name("MipFilter")
        .value("nearest", MipFilter::nearest)
        .value("linear", MipFilter::linear)
        .value("none", MipFilter::none, "Read the largest mip alone.");
}

struct SlotKeys {
    std::string texture;
    std::optional<Filter> filter;
    std::optional<MipFilter> mips;
    std::optional<Wrap> wrap, wrap_u, wrap_v;
    std::optional<std::uint16_t> uv_set;
    std::optional<Float2> offset, scale;
    std::optional<float> rotation;
};

template <class Keys>
StructType<Keys>& describe_slot(StructType<Keys>& type) {
    return type.field("texture", &Keys::texture, "A path; or white, black or flat_normal.")
        .field("filter", &Keys::filter, "Between texels.")
        .field("mips", &Keys::mips, "Between mips.")
        .field("wrap", &Keys::wrap, "Outside 0 to 1.")
        .field("wrap_u", &Keys::wrap_u, "The same, across.")
        .field("wrap_v", &Keys::wrap_v, "The same, down.")
        .field("uv_set", &Keys::uv_set, "Which coordinates of the mesh.", {.min = 0, .max = 1})
        .field("offset", &Keys::offset, "Is added to the coordinates last.", finite)
        .field("scale", &Keys::scale, "Multiplies the coordinates first.", finite)
        .field("rotation", &Keys::rotation, "In degrees, counter-clockwise.", finite);
}

void describe(StructType<SlotKeys>& type) {
    describe_slot(type.name("TextureSlot"));
}

struct DeclaredSlotKeys : SlotKeys, SlotDeclaration {};

void describe(StructType<DeclaredSlotKeys>& type) {
    describe_slot(type.name("DeclaredTextureSlot"))
        .field("role", &SlotDeclaration::role, "The texture.role that its textures are cooked in.")
        .field("variable", &SlotDeclaration::variable, "The texture's name in the shader.")
        .field("sampler", &SlotDeclaration::sampler, "The sampler's name in the shader.");
}

struct ParameterKeys : ParameterDeclaration {};

void describe(StructType<ParameterKeys>& type) {
    type.name("DeclaredParameter")
        .field("type", &ParameterKeys::type, "Such as float3, bool or color.")
        .field("min", &ParameterKeys::min, "The least that a component may be.")
        .field("max", &ParameterKeys::max, "The most that a component may be.");
}

template <class Keys>
Result<Keys> slot_keys(const DataNode::Member& entry) {
    if (entry.value.as_string()) return Keys();
    if (entry.value.is_object())
        return from_node<Keys>(entry.value, concat("textures.", entry.key));
    return Error{ErrorCode::invalid,
                 concat("textures.", entry.key, " must be a path or a table, not ",
                        name_of(entry.value.kind())),
                 entry.value.position()};
}

std::string_view base_key(MaterialDocument kind) {
    return kind == MaterialDocument::material ? "shader" : "parent";
}

Result<void> check_key(const DataNode::Member& entry, MaterialDocument kind) {
    const auto& [key, value, position] = entry;
    std::vector<std::string_view> known = {base_key(kind), "state",    "flags",
                                           "parameters",   "textures", "$schema"};
    if (kind == MaterialDocument::material) known.emplace_back("buffer");
    if (std::ranges::count(known, key) == 0) {
        std::string hint = suggestion(key, known);
        if (type_of<StateKeys>().field(key) != nullptr) hint = "; it belongs under [state]";
        if (key == "parent") hint = "; a file that has a parent ends in .matinst";
        if (key == "shader") hint = "; an instance has its parent's, or name this file .mat";
        if (hint.empty()) hint = "; values belong under [parameters] or [textures]";
        return Error{ErrorCode::invalid, concat("unknown key '", key, '\'', hint), position};
    }
    if (key == base_key(kind)) return {};
    const bool is_text = key == "buffer" || key == "$schema";
    if (is_text ? value.as_string().has_value() : value.is_object()) return {};
    return Error{
        ErrorCode::invalid,
        concat(key, " must be a ", is_text ? "string" : "table", ", not ", name_of(value.kind())),
        value.position()};
}

bool is_ours(std::optional<DocumentSyntax> syntax) {
    return syntax == DocumentSyntax::toml || syntax == DocumentSyntax::json;
}

} // namespace

Result<DataNode> read_material_document(Bytes source, SourceLimits limits) {
    const std::optional<DocumentSyntax> syntax = syntax_of(source);
    const std::string_view if_foreign =
        is_foreign_material(source)
            ? "\nif this is another tool's file, set processor = \"raw\" for it"
            : "";
    if (syntax && !is_ours(syntax)) {
        return Error{ErrorCode::invalid, concat("a material is written in TOML or JSON, and this "
                                                "looks like ",
                                                name_of(*syntax), if_foreign)};
    }
    Result<DataNode> root =
        read_tree(source, syntax.value_or(DocumentSyntax::toml), {limits.document_nesting});
    if (root) return root;
    Error error = std::move(root).error();
    if (error.message.find("escape") != std::string::npos)
        error.message += "\nwrite a path with '/'";
    if (error.message.ends_with("'#'")) error.message += "\nput a colour in quotes";
    error.message += if_foreign;
    return error;
}

bool passes(Context& context, const Result<void>& outcome) {
    if (outcome) return true;
    Diagnostic diagnostic = with_notes(outcome.error().message);
    diagnostic.position = outcome.error().position;
    context.report(std::move(diagnostic));
    return false;
}

bool check_keys(Context& context, const DataNode& root, MaterialDocument kind) {
    if (!root.is_object()) {
        return passes(context,
                      Error{ErrorCode::invalid,
                            concat("the document must be an object, not ", name_of(root.kind())),
                            root.position()});
    }
    bool is_sound = true;
    for (const DataNode::Member& entry : root.members())
        is_sound &= passes(context, check_key(entry, kind));
    return is_sound;
}

std::span<const DataNode::Member> members_of(const DataNode& root, std::string_view key) {
    const DataNode* table = root.find(key);
    return table != nullptr ? table->members() : std::span<const DataNode::Member>();
}

Result<std::span<const DataNode>> bases_of(const DataNode& root, MaterialDocument kind) {
    const bool is_material = kind == MaterialDocument::material;
    const std::string_view wanted = is_material ? "the path of a shader, or a list of them"
                                                : "the path of a material or of an instance";
    const DataNode* node = root.find(base_key(kind));
    if (node == nullptr) {
        return Error{
            ErrorCode::invalid,
            concat("the document needs a key '", base_key(kind), "' at its top, with ", wanted),
            root.position()};
    }
    const bool is_list = is_material && !node->items().empty();
    const std::span<const DataNode> paths = is_list ? node->items() : std::span(node, 1);
    for (const DataNode& path : paths) {
        if (!path.as_string().value_or("").empty()) continue;
        return Error{ErrorCode::invalid, concat(base_key(kind), " must be ", wanted),
                     path.position()};
    }
    return paths;
}

RenderState read_state(Context& context, const DataNode& root, RenderState state) {
    const DataNode* table = root.find("state");
    if (table == nullptr) return state;
    const Result<StateKeys> read = from_node<StateKeys>(*table, "state");
    if (!read) {
        passes(context, read.error());
        return state;
    }
    const StateKeys& keys = *read;
    const auto is_blended = [](Blend blend) { return alpha_mode_of(blend) == AlphaMode::blend; };
    const Blend blend = keys.blend.value_or(state.blend);
    if (is_blended(blend) != is_blended(state.blend)) state.depth_write = !is_blended(blend);
    return RenderState{
        blend, keys.cull.value_or(state.cull), keys.depth_test.value_or(state.depth_test),
        keys.depth_write.value_or(state.depth_write), keys.depth_bias.value_or(state.depth_bias)};
}

Result<SlotDeclaration> read_slot_declaration(const DataNode::Member& entry) {
    GALLEY_LET(const DeclaredSlotKeys keys, slot_keys<DeclaredSlotKeys>(entry));
    return static_cast<const SlotDeclaration&>(keys);
}

const DataNode* texture_in(const DataNode& entry) {
    const DataNode* node = entry.is_object() ? entry.find("texture") : &entry;
    return node != nullptr && node->as_string() ? node : nullptr;
}

Result<TextureSlot> read_slot(const DataNode::Member& entry, MaterialDocument kind,
                              TextureSlot slot) {
    SlotKeys keys;
    if (kind == MaterialDocument::material) {
        GALLEY_LET(keys, slot_keys<DeclaredSlotKeys>(entry));
    } else {
        GALLEY_LET(keys, slot_keys<SlotKeys>(entry));
    }
    Sampler& sampler = slot.sampler;
    if (keys.filter) sampler.magnify = sampler.minify = *keys.filter;
    if (keys.mips) sampler.mips = keys.mips == MipFilter::linear ? Filter::linear : Filter::nearest;
    if (keys.mips == MipFilter::none) sampler.mips.reset();
    sampler.wrap_u = keys.wrap_u.value_or(keys.wrap.value_or(sampler.wrap_u));
    sampler.wrap_v = keys.wrap_v.value_or(keys.wrap.value_or(sampler.wrap_v));
    slot.uv_set = keys.uv_set.value_or(slot.uv_set);
    slot.transform.offset = keys.offset.value_or(slot.transform.offset);
    slot.transform.scale = keys.scale.value_or(slot.transform.scale);
    if (keys.rotation)
        slot.transform.rotation =
            static_cast<float>(double{*keys.rotation} * std::numbers::pi / 180);
    return slot;
}

bool is_builtin_texture(std::string_view text) {
    return text == "white" || text == "black" || text == "flat_normal";
}

Result<ParameterDeclaration> read_parameter_declaration(const DataNode& table,
                                                        std::string_view name) {
    constexpr std::string_view known[] = {"value", "type", "min", "max"};
    for (const auto& [key, value, position] : table.members()) {
        if (std::ranges::count(known, key) != 0) continue;
        return Error{
            ErrorCode::invalid,
            concat("unknown key 'parameters.", name, '.', key, '\'', suggestion(key, known)),
            position};
    }
    DataNode rest = table;
    rest.remove("value");
    GALLEY_LET(const auto keys, from_node<ParameterKeys>(rest, concat("parameters.", name)));
    if (!keys.min || !keys.max || *keys.min <= *keys.max)
        return static_cast<const ParameterDeclaration&>(keys);
    return Error{ErrorCode::invalid, concat("the min of '", name, "' is above its max"),
                 table.find("min")->position()};
}

/// One of ours that is broken still starts as it should, and has one of our keys.
bool is_foreign_material(Bytes head) {
    if (!is_ours(syntax_of(head))) return true;
    std::string text(text_of(head));
    if (std::erase(text, '\0') != 0 && encoding_of(head) == Encoding::utf8) return true;
    for (const std::string_view key : {"shader", "parent"}) {
        for (std::size_t at = text.find(key); at != text.npos; at = text.find(key, at + 1)) {
            const std::size_t next = text.find_first_not_of("\"' \t", at + key.size());
            if (next != text.npos && (text[next] == '=' || text[next] == ':')) return false;
        }
    }
    return true;
}

Result<std::vector<WrittenPath>> list_material_paths(const SourceToList& source) {
    GALLEY_LET(const DataNode root, read_material_document(source.bytes, source.limits));
    PathLister lister;
    for (const auto kind : {MaterialDocument::material, MaterialDocument::instance}) {
        const Result<std::span<const DataNode>> bases = bases_of(root, kind);
        if (!bases) continue;
        for (const DataNode& path : *bases) lister.add(*path.as_string(), path.position());
    }
    for (const DataNode::Member& entry : members_of(root, "textures")) {
        const DataNode* path = texture_in(entry.value);
        if (path != nullptr && path->as_string() != "" && !is_builtin_texture(*path->as_string()))
            lister.add(*path->as_string(), path->position());
    }
    return std::move(lister).finish(source.bytes,
                                    syntax_of(source.bytes).value_or(DocumentSyntax::toml));
}

DataNode material_schema(MaterialDocument kind) {
    DataNode schema = schema_literal(R"({"type": "object", "additionalProperties": false,
        "properties": {
            "$schema": {"type": "string"},
            "flags": {"description": "Flags and enumerations of the shader.",
                      "type": "object",
                      "additionalProperties": {"type": ["boolean", "string", "integer"]}},
            "parameters": {"description": "Members of the shader's parameter buffer.",
                           "type": "object"}}})");
    schema.set("required", DataNode::array({base_key(kind)}));
    DataNode& keys = *schema.find("properties");
    const DataNode text = schema_literal(R"({"type": "string"})");
    const bool is_material = kind == MaterialDocument::material;
    if (is_material) {
        keys.set("shader", schema_literal(R"({"type": ["string", "array"], "minItems": 1,
                                              "items": {"type": "string"}})"));
    }
    keys.set(is_material ? "buffer" : "parent", text);
    keys.set("state", schema_of(type_of<StateKeys>()));
    const DataNode slot =
        schema_of(is_material ? type_of<DeclaredSlotKeys>() : type_of<SlotKeys>());
    const DataNode entry = DataNode::object({{"anyOf", DataNode::array({text, slot})}});
    keys.set("textures", DataNode::object({{"type", "object"}, {"additionalProperties", entry}}));
    return schema;
}

} // namespace galley
