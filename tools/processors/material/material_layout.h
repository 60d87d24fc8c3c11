// Matches what a material's description says with what its shaders declare.

#pragma once

#include "processors/material/shader_resources.h"

#include <deque>

namespace galley {

/// Where a description's parameters and slots lie in its shaders.
struct MaterialLayout {
    std::deque<std::string> texts; ///< that the views below point to
    MaterialBinding buffer_binding;
    std::uint32_t buffer_size = 0;
    std::vector<ParameterLayout> parameters;
    std::vector<SlotLayout> slots;
    std::vector<DataNode::Member> values; ///< the parameters' entries, less their declarations
};

/// Fills `layout`. Wrong entries are reported, and the result is `description` without the slots
/// among them. `position` is where it names its shader.
[[nodiscard]] Result<DataNode> lay_out(Context& context, const DataNode& description,
                                       const ShaderResources& resources, Position position,
                                       MaterialLayout& layout);

/// In place of `lay_out`, where no shader says what it declares.
[[nodiscard]] DataNode list_slots(Context& context, const DataNode& description,
                                  MaterialLayout& layout);

} // namespace galley
