// Which variants of its shaders a material draws with.

#pragma once

#include "cook/interface/context.h"

#include <galley/data/data_node.h>
#include <galley/formats/material.h>
#include <galley/formats/shader.h>

#include <map>

namespace galley {

/// The values of `MaterialFlag` by their names.
using FlagChoices = std::map<std::string, std::string, std::less<>>;

/// A shader's flag of this name follows the blend mode `mask`, unless a document sets it.
inline constexpr std::string_view alpha_mask_flag = "ALPHA_MASK";

/// Adds `written`, the entries of a document's `flags`, to `choices`; and `alpha_mask_flag`, if
/// `is_masked` says anything and a shader has it. It is an error, at `position`, if that leaves one
/// of `shaders` without a variant. Wrong entries are reported. Without `shaders`, each is taken as
/// it is written.
[[nodiscard]] Result<void> choose_flags(Context& context, std::span<const ShaderView> shaders,
                                        std::span<const DataNode::Member> written,
                                        std::optional<bool> is_masked, Position position,
                                        FlagChoices& choices);

/// Views of `choices`, for a payload.
[[nodiscard]] std::vector<MaterialFlag> flags_of(const FlagChoices& choices);

} // namespace galley
