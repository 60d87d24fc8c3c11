// Values into a material's parameter buffer, and out of it.

#pragma once

#include <galley/data/data_node.h>
#include <galley/formats/material_instance.h>

namespace galley {

/// The linear components of "#rrggbb" or "#rrggbbaa", all at `position`; none of any other text.
[[nodiscard]] std::vector<DataNode> components_of_color(std::string_view text, Position position);

/// Whether `name` is `whole`, or an item or a member somewhere below it.
[[nodiscard]] bool is_part_of(std::string_view name, std::string_view whole);

/// As HLSL says it: "float3".
[[nodiscard]] std::string type_text(const ParameterLayout& parameter);

/// "unknown KIND 'word'", with the nearest of `known`, or else with the first few of them.
[[nodiscard]] Error unknown_name(std::string_view kind, std::string_view word,
                                 std::span<const std::string_view> known, Position position);

/// Checks an entry of a document's `parameters` against `material`, and writes it to `buffer`. An
/// array, a matrix or a structure may be given whole or by its parts.
[[nodiscard]] Result<void> assign_parameter(const MaterialView& material,
                                            const DataNode::Member& entry, Buffer& buffer);

/// What `buffer` holds for `parameter`.
[[nodiscard]] MaterialParameter value_in(Bytes buffer, const ParameterLayout& parameter);

/// Writes `value` at byte `offset`, which must leave room for it.
template <class T>
void put(Buffer& buffer, std::size_t offset, const T& value) {
    assert(fits(offset, sizeof(T), buffer.size()));
    std::memcpy(buffer.data() + offset, &value, sizeof(T));
}

} // namespace galley
