#include "processors/material/material_cook.h"

#include "cook/interface/shader_stand_in.h"
#include "processors/material/instance_draft.h"
#include "processors/material/material_layout.h"
#include "processors/material/parameter_buffer.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

/// None unless all have been compiled.
Result<std::vector<ShaderView>> open_all(std::span<const MaterialShader> shaders) {
    std::vector<ShaderView> views;
    if (std::ranges::any_of(shaders, is_shader_stand_in, &MaterialShader::index)) return views;
    for (const auto& [reference, index] : shaders) {
        GALLEY_LET(const ShaderView view, ShaderView::open(index));
        for (std::uint8_t i = 0; i < shader_stage_count; ++i) {
            const auto has_it = [&](const ShaderView& each) {
                return each.has_stage(ShaderStage{i});
            };
            if (!has_it(view) || std::ranges::none_of(views, has_it)) continue;
            return Error{ErrorCode::invalid,
                         concat("an earlier shader of the list has a ", name_of(ShaderStage{i}),
                                " stage too"),
                         reference.position};
        }
        views.push_back(view);
    }
    return views;
}

/// Each file numbers what has no binding from 0 by itself, and one pipeline has to hold them all.
void warn_of_clashes(Context& context, std::span<const MaterialShader> shaders,
                     std::span<const ShaderView> views) {
    // Vulkan lets a combined descriptor serve as its texture or as its sampler.
    const auto can_share = [](BindingKind one, BindingKind other) {
        return one == other || std::max(one, other) <= BindingKind::texture;
    };
    std::vector<ShaderBinding> earlier;
    for (std::size_t i = 0; i < views.size(); ++i) {
        const std::vector<ShaderBinding> own = views[i].reflection().bindings;
        for (const ShaderBinding& binding : own) {
            const auto rival = std::ranges::find_if(earlier, [&](const ShaderBinding& other) {
                return other.set == binding.set && other.binding == binding.binding &&
                       !can_share(other.kind, binding.kind);
            });
            if (rival == earlier.end()) continue;
            context.report({.severity = Severity::warning,
                            .position = shaders[i].reference.position,
                            .message = concat("this shader has '", binding.name, "' at set ",
                                              binding.set, ", binding ", binding.binding,
                                              ", where an earlier one has '", rival->name, '\''),
                            .help = "give each a register or a binding of its own"});
        }
        earlier.insert(earlier.end(), own.begin(), own.end());
    }
}

/// Gives a copy of the payload.
Result<Buffer> emit_material(Context& context, std::span<const MaterialShader> shaders,
                             const RenderState& state, const FlagChoices& flags,
                             const MaterialLayout& layout) {
    std::vector<std::string> addresses;
    for (const MaterialShader& shader : shaders) {
        GALLEY_LET(const AssetUri address,
                   context.refer(shader.reference, ShaderView::type().code, EdgeKind::client_only));
        addresses.push_back(address.text());
    }
    const std::vector<std::string_view> views(addresses.begin(), addresses.end());
    Buffer payload = write_material({views, state, flags_of(flags), layout.buffer_binding,
                                     layout.buffer_size, layout.parameters, layout.slots});
    context.emit("", MaterialView::type().code, payload);
    return payload;
}

} // namespace

Result<void> cook_material(Context& context, const DataNode& description,
                           std::span<const MaterialShader> shaders) {
    if (!check_keys(context, description, MaterialDocument::material)) return {};
    const RenderState state = read_state(context, description, {});
    GALLEY_LET(const std::vector<ShaderView> views, open_all(shaders));
    warn_of_clashes(context, shaders, views);
    const Position position = shaders[0].reference.position;
    FlagChoices flags;
    GALLEY_TRY(choose_flags(context, views, members_of(description, "flags"),
                            state.blend == Blend::mask, position, flags));

    const ShaderResources resources(views);
    MaterialLayout layout;
    GALLEY_LET(const DataNode rest,
               views.empty() ? list_slots(context, description, layout)
                             : lay_out(context, description, resources, position, layout));
    GALLEY_LET(const Buffer payload, emit_material(context, shaders, state, flags, layout));

    GALLEY_LET(const MaterialView material, MaterialView::open(payload));
    InstanceDraft draft = {material, {}, state, flags, Buffer(layout.buffer_size, 0), {}};
    for (const SlotLayout& slot : layout.slots) draft.slots.push_back({{slot.name, {}}});
    for (const DataNode::Member& value : layout.values)
        passes(context, assign_parameter(material, value, draft.buffer));
    if (views.empty()) {
        for (const DataNode::Member& entry : members_of(description, "parameters"))
            passes(context, draft.values.declare(entry));
    }
    GALLEY_TRY(set_textures(context, rest, MaterialDocument::material, draft));
    GALLEY_LET(Buffer instance, finish(context, std::move(draft)));
    context.emit("instance", MaterialInstanceView::type().code, std::move(instance));
    return {};
}

} // namespace galley
