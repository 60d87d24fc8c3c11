#include "processors/material/instance_draft.h"

#include "cook/interface/cook_only.h"
#include "cook/interface/references.h"
#include "processors/material/parameter_buffer.h"

#include <galley/core/text.h>
#include <galley/formats/texture.h>

#include <algorithm>

namespace galley {
namespace {

std::string text_for(const Reference& asset) {
    return concat('\'', asset.path, asset.fragment.empty() ? "" : "#", asset.fragment, '\'');
}

Result<Bytes> require_instance(Context& context, const Reference& parent) {
    GALLEY_LET(const Bytes payload, context.require(parent));
    if (!MaterialView::open(payload)) return payload;
    return context.require({parent.path, "instance", parent.position});
}

Result<Reference> texture_for(Context& context, const DataNode& node, const SlotLayout& slot) {
    const std::string_view text = *node.as_string();
    if (text.empty() || printable(text) != text) {
        return Error{ErrorCode::invalid,
                     text.empty() ? "this path is empty; for no texture, write \"white\", "
                                    "\"black\" or \"flat_normal\""
                                  : concat('\'', printable(text), "' holds a control character\n",
                                           "write a path with '/'"),
                     node.position()};
    }
    Reference texture =
        is_builtin_texture(text)
            ? Reference{concat("engine:/textures/", text, ".texture"), {}, node.position()}
            : find_reference(context, text, node.position());
    if (texture.fragment.empty() && !slot.role.empty())
        texture.fragment = concat("role/", slot.role);
    return texture;
}

std::string_view text_for(SlotDimension dimension) {
    constexpr std::string_view texts[] = {"a flat texture", "an array of flat textures",
                                          "a cube map", "an array of cube maps"};
    return texts[static_cast<std::size_t>(dimension)];
}

/// What is missing, or no texture, is left to the engine, which reports it with its suggestions.
Result<void> check_shape(Context& context, const Reference& texture, const SlotLayout& slot) {
    if (slot.dimension == SlotDimension::flat) { // so that repainting it cooks no material
        const std::string fragment =
            concat(texture.fragment, texture.fragment.empty() ? "" : "/", shape_fragment.name);
        const Result<Bytes> shape = context.require({texture.path, fragment, texture.position});
        if (!shape && shape.error().code == ErrorCode::not_found) return {};
    }
    const Result<Bytes> payload = context.require(texture);
    if (!payload && payload.error().code != ErrorCode::not_found) return payload.error();
    const Result<TextureView> view = TextureView::open(payload ? *payload : Bytes());
    if (!view) return {};
    const bool is_cube = view->shape().faces > 1;
    const SlotDimension many = is_cube ? SlotDimension::cube_array : SlotDimension::array;
    const SlotDimension one = is_cube ? SlotDimension::cube : SlotDimension::flat;
    const SlotDimension found = view->shape().layers > 1 ? many : one;
    if (slot.dimension == found || slot.dimension == many) return {};
    return Error{ErrorCode::wrong_type,
                 concat("the slot '", slot.name, "' takes ", text_for(slot.dimension), ", and '",
                        texture.path, "' is ", text_for(found)),
                 texture.position};
}

Result<std::size_t> index_of_slot(const InstanceDraft& draft, const DataNode::Member& entry) {
    std::vector<std::string_view> known;
    for (const SlotDraft& each : draft.slots) {
        if (each.slot.name == entry.key) return known.size();
        known.push_back(each.slot.name);
    }
    Error error = unknown_name("texture slot", entry.key, known, entry.key_position);
    if (draft.material.find_parameter(entry.key))
        error.message =
            concat('\'', entry.key, "' is a parameter, which belongs under [parameters]");
    return error;
}

/// Gives the slot's index.
Result<std::size_t> set_slot(Context& context, const DataNode::Member& entry, MaterialDocument kind,
                             InstanceDraft& draft) {
    GALLEY_LET(const std::size_t index, index_of_slot(draft, entry));
    const SlotLayout layout = draft.material.slot(index);
    auto& [slot, texture] = draft.slots[index];
    const TextureSlot before = slot;
    GALLEY_LET(slot, read_slot(entry, kind, before));
    if (is_laid_out(draft.material) && !layout.uv_offset &&
        (slot.transform != before.transform || slot.uv_set != before.uv_set)) {
        context.report(
            {.severity = Severity::warning,
             .position = entry.key_position,
             .message = concat("the shader has no place for the UV set and the "
                               "transform of '",
                               slot.name, '\''),
             .help = concat(
                 "add `float4 ", slot.name,
                 "_uv[2]` to its buffer; in a graph, leave the texture node's uv unconnected")});
    }
    DataNode neutral = layout.role == "normal" ? "flat_normal" : "white";
    neutral.set_position(entry.key_position);
    const DataNode* node = texture_in(entry.value);
    if (node != nullptr || kind == MaterialDocument::material) {
        GALLEY_LET(texture, texture_for(context, node != nullptr ? *node : neutral, layout));
    }
    return index;
}

Result<void> check_shared_sampler(const InstanceDraft& draft, std::size_t index,
                                  Position position) {
    const SlotLayout layout = draft.material.slot(index);
    for (std::size_t i = 0; layout.sampler && i < draft.slots.size(); ++i) {
        if (draft.material.slot(i).sampler != layout.sampler ||
            draft.slots[i].slot.sampler == draft.slots[index].slot.sampler) {
            continue;
        }
        return Error{ErrorCode::invalid,
                     concat("the slots '", layout.name, "' and '", draft.slots[i].slot.name,
                            "' share a sampler of the shader, so they must filter and wrap alike"),
                     position};
    }
    return {};
}

} // namespace

Result<Bytes> require_shader(Context& context, const Reference& shader) {
    GALLEY_LET(const Bytes payload, context.require(shader));
    const Result<ShaderView> view = ShaderView::open(payload);
    if (view && view->is_index()) return payload;
    return Error{ErrorCode::wrong_type,
                 concat(text_for(shader), view ? " is one stage; name the whole shader, and choose "
                                                 "its variant under [flags]"
                                               : " is no shader"),
                 shader.position};
}

Result<InstanceDraft> draft_from(Context& context, const Reference& parent) {
    GALLEY_LET(const Bytes payload, require_instance(context, parent));
    const Result<MaterialInstanceView> base = MaterialInstanceView::open(payload);
    if (!base || base->material().empty()) {
        return Error{ErrorCode::wrong_type,
                     concat(text_for(parent),
                            base ? " is a plain description, which has no material to override"
                                 : " is neither a material nor an instance of one"),
                     parent.position};
    }
    const Reference reference = split_reference(base->material(), parent.position);
    GALLEY_LET(const Bytes material_payload, context.require(reference));
    GALLEY_LET(const MaterialView material, MaterialView::open(material_payload));
    if (base->buffer().size() != material.buffer_size() ||
        base->slot_count() != material.slot_count()) {
        return Error{ErrorCode::invalid, concat(text_for(parent), " does not fit its material"),
                     parent.position};
    }
    InstanceDraft draft = {material, reference, base->state(), {}, to_buffer(base->buffer()), {}};
    for (std::size_t i = 0; i < base->flag_count(); ++i)
        draft.flags.emplace(base->flag(i).name, base->flag(i).value);
    for (std::size_t i = 0; !is_laid_out(material) && i < base->parameter_count(); ++i)
        draft.values.inherit(base->parameter(i));
    for (std::size_t i = 0; i < base->slot_count(); ++i) {
        TextureSlot slot = base->slot(i);
        const std::string_view address = std::exchange(slot.texture, {});
        draft.slots.push_back({slot, split_reference(address, parent.position)});
    }
    return draft;
}

Result<void> set_variant(Context& context, const RenderState& state,
                         std::span<const DataNode::Member> written, InstanceDraft& draft) {
    const bool was_masked = std::exchange(draft.state, state).blend == Blend::mask;
    const std::optional<bool> is_masked =
        was_masked != (state.blend == Blend::mask) ? std::optional(!was_masked) : std::nullopt;
    if (written.empty() && !is_masked) return {};

    const Position position = draft.material_reference.position;
    std::vector<ShaderView> shaders;
    for (std::size_t i = 0; is_laid_out(draft.material) && i < draft.material.shader_count(); ++i) {
        GALLEY_LET(const Bytes index,
                   require_shader(context, split_reference(draft.material.shader(i), position)));
        shaders.push_back(*ShaderView::open(index));
    }
    return choose_flags(context, shaders, written, is_masked, position, draft.flags);
}

Result<void> set_parameter(const DataNode::Member& entry, InstanceDraft& draft) {
    if (!is_laid_out(draft.material)) return draft.values.assign(entry.key, entry.value);
    return assign_parameter(draft.material, entry, draft.buffer);
}

Result<void> set_textures(Context& context, const DataNode& root, MaterialDocument kind,
                          InstanceDraft& draft) {
    std::vector<std::pair<std::size_t, const DataNode::Member*>> changed;
    for (const DataNode::Member& entry : members_of(root, "textures")) {
        const Result<std::size_t> index = set_slot(context, entry, kind, draft);
        if (index) changed.emplace_back(*index, &entry);
        if (!index) passes(context, index.error());
    }
    if (!is_laid_out(draft.material)) return {};

    // A wrong entry has left its sampler as it was, and two slots that disagree are one mistake.
    bool is_sound = changed.size() == members_of(root, "textures").size();
    for (const auto& [index, entry] : changed) {
        is_sound =
            is_sound && passes(context, check_shared_sampler(draft, index, entry->key_position));
    }

    // All are asked for before the first error counts, so that they are cooked side by side.
    Result<void> first;
    for (const auto& [index, entry] : changed) {
        Result<void> checked =
            check_shape(context, draft.slots[index].texture, draft.material.slot(index));
        if (!checked && checked.error().code == ErrorCode::wrong_type) {
            passes(context, checked);
        } else if (first) {
            first = std::move(checked);
        }
    }
    return first;
}

Result<Buffer> finish(Context& context, InstanceDraft draft) {
    GALLEY_LET(const AssetUri material,
               context.refer(draft.material_reference, MaterialView::type().code, EdgeKind::hard));
    std::vector<std::string> addresses(draft.slots.size());
    std::vector<TextureSlot> slots;
    for (std::size_t i = 0; i < draft.slots.size(); ++i) {
        TextureSlot& slot = slots.emplace_back(draft.slots[i].slot);
        if (slot.texture.empty()) {
            GALLEY_LET(
                const AssetUri address,
                context.refer(draft.slots[i].texture, texture_type().code, EdgeKind::client_only));
            slot.texture = addresses[i] = address.text();
        }
        if (const std::optional<std::uint32_t> offset = draft.material.slot(i).uv_offset) {
            const auto [u, v] = slot.transform.rows();
            put(draft.buffer, *offset,
                std::array{u[0], u[1], u[2], static_cast<float>(slot.uv_set), v[0], v[1], v[2],
                           0.0F});
        }
    }
    std::vector<MaterialParameter> parameters = draft.values.parameters();
    for (std::size_t i = 0; i < draft.material.parameter_count(); ++i)
        parameters.push_back(value_in(draft.buffer, draft.material.parameter(i)));
    return write_material_instance({.parameters = parameters,
                                    .slots = slots,
                                    .material = material.text(),
                                    .state = draft.state,
                                    .flags = flags_of(draft.flags),
                                    .buffer = draft.buffer});
}

} // namespace galley
