#include "processors/material/mapped_instance.h"

#include "cook/interface/references.h"
#include "processors/material/instance_draft.h"
#include "processors/material/parameter_buffer.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

void warn(Context& context, const InstanceDraft& draft, std::string message) {
    context.report({.severity = Severity::warning,
                    .position = draft.material_reference.position,
                    .message = std::move(message)});
}

/// A colour with alpha fills one without, and the other way round.
void map_parameter(Context& context, const MaterialParameter& given, InstanceDraft& draft) {
    if (!is_laid_out(draft.material)) return draft.values.map(given);
    const std::optional<ParameterLayout> place = draft.material.find_parameter(given.name);
    if (!place) return;
    if (place->type == ParameterType::boolean)
        put(draft.buffer, place->offset, std::uint32_t{given.value[0] != 0});
    if (place->type != ParameterType::float32) return;
    const std::uint32_t count = std::min(given.components, place->components);
    if (given.components != place->components && count < 3) return;
    bool is_clamped = false;
    for (std::size_t i = 0; i < count; ++i) {
        const float value = std::clamp(given.value[i], place->min, place->max);
        is_clamped |= value != given.value[i];
        put(draft.buffer, place->offset + i * sizeof(float), value);
    }
    if (!is_clamped) return;
    warn(context, draft,
         concat("a material's ", given.name, " is clamped to the range that ",
                draft.material_reference.path, " gives it"));
}

bool shares_its_sampler(const MaterialView& material, std::size_t index) {
    const std::optional<MaterialBinding> sampler = material.slot(index).sampler;
    for (std::size_t i = 0; sampler && i < material.slot_count(); ++i) {
        if (i != index && material.slot(i).sampler == sampler) return true;
    }
    return false;
}

} // namespace

Result<std::map<std::string_view, std::string_view>> slot_roles(Context& context,
                                                                std::string_view parent) {
    GALLEY_LET(const InstanceDraft draft, draft_from(context, split_reference(parent, {})));
    std::map<std::string_view, std::string_view> roles;
    for (std::size_t i = 0; i < draft.material.slot_count(); ++i) {
        const SlotLayout slot = draft.material.slot(i);
        if (!slot.role.empty()) roles.emplace(slot.name, slot.role);
    }
    return roles;
}

Result<Buffer> map_to_instance(Context& context, std::string_view parent,
                               const MaterialInstanceContent& plain, ReferToSlot refer_to_slot) {
    GALLEY_LET(InstanceDraft draft, draft_from(context, split_reference(parent, {})));
    const RenderState state = with_plain_state(draft.state, plain.alpha_mode, plain.double_sided);
    GALLEY_TRY(set_variant(context, state, {}, draft));
    for (const MaterialParameter& given : plain.parameters) map_parameter(context, given, draft);

    std::vector<std::string> addresses(draft.slots.size());
    for (std::size_t i = 0; i < draft.slots.size(); ++i) {
        const SlotLayout layout = draft.material.slot(i);
        const auto given = std::ranges::find(plain.slots, layout.name, &TextureSlot::name);
        if (given == plain.slots.end() || layout.dimension != SlotDimension::flat) continue;
        GALLEY_LET(addresses[i], refer_to_slot(layout.name));
        TextureSlot& slot = draft.slots[i].slot;
        slot = {layout.name, addresses[i],
                shares_its_sampler(draft.material, i) ? slot.sampler : given->sampler,
                given->uv_set, given->transform};
        const bool is_plain = slot.uv_set == 0 && slot.transform == UvTransform();
        if (!is_laid_out(draft.material) || (layout.uv_offset ? slot.uv_set <= 1 : is_plain))
            continue;
        warn(context, draft,
             concat(draft.material_reference.path, " has no place for the ",
                    slot.uv_set != 0 ? concat("UV set ", slot.uv_set) : "transform", " of a ",
                    slot.name, " texture"));
    }
    return finish(context, std::move(draft));
}

} // namespace galley
