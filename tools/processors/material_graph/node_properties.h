// The small languages inside a graph's strings and numbers. No error here has a position.

#pragma once

#include "processors/material_graph/graph.h"

namespace galley {

/// A number, an array of one to four, or an sRGB colour as "#rrggbb" or "#rrggbbaa".
[[nodiscard]] Result<Numbers> read_numbers(const DataNode& value);

/// A swizzle's mask, in the letters `xyzw`.
[[nodiscard]] Result<std::string> read_mask(std::string_view text);

/// The fixed type with this name.
[[nodiscard]] Result<PinType> read_fixed_type(std::string_view text);

/// The type of an entry of `parameters`: that of its default, unless it names one. The rest of the
/// entry is for the material to check.
[[nodiscard]] Result<PinType> read_parameter_type(const DataNode& declaration);

/// `text` on one line, if it cannot reach out of a pair of parentheses that is put around it.
/// Whether it is good HLSL is for the compiler to say.
[[nodiscard]] Result<std::string> read_expression(std::string_view text);

/// An error unless `name` can be a flag of the graph's own.
[[nodiscard]] Result<void> check_flag_name(std::string_view name);

} // namespace galley
