// An instance on its way from its parent's values to a payload. A material's own instance, a
// `.matinst` and a model's material all go this way, and so are checked and laid out alike.

#pragma once

#include "processors/material/flag_choices.h"
#include "processors/material/material_document.h"
#include "processors/material/written_values.h"

namespace galley {

struct SlotDraft {
    TextureSlot slot;       ///< its `texture` is set only once that has been referred to
    Reference texture = {}; ///< what to refer to otherwise
};

struct InstanceDraft {
    MaterialView material;
    Reference material_reference;
    RenderState state;
    FlagChoices flags;
    Buffer buffer;
    std::vector<SlotDraft> slots; ///< in the material's order
    WrittenValues values = {};    ///< in place of `buffer`, unless the material is laid out
};

/// The index that `shader` names. Return any error as it is.
[[nodiscard]] Result<Bytes> require_shader(Context& context, const Reference& shader);

/// One with the values of `parent`, which names a material or an instance of one. Return any error
/// as it is.
[[nodiscard]] Result<InstanceDraft> draft_from(Context& context, const Reference& parent);

/// Gives `draft` another state, with the flags that follow from that, and those of `written`.
[[nodiscard]] Result<void> set_variant(Context& context, const RenderState& state,
                                       std::span<const DataNode::Member> written,
                                       InstanceDraft& draft);

/// Applies an entry of an instance's `parameters`.
[[nodiscard]] Result<void> set_parameter(const DataNode::Member& entry, InstanceDraft& draft);

/// Applies the table `textures` of `root`. The textures that it names are required, to see that
/// they have the shape of their slots. Wrong entries are reported.
[[nodiscard]] Result<void> set_textures(Context& context, const DataNode& root,
                                        MaterialDocument kind, InstanceDraft& draft);

/// The payload. Emit it next, since its references have been made.
[[nodiscard]] Result<Buffer> finish(Context& context, InstanceDraft draft);

} // namespace galley
