// Every kind of node that a material graph may hold, as one table. The reader, the type checker and
// the HLSL writer go by it alone, and so can an editor's palette.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

namespace galley {

/// What a pin carries. The value of a fixed type is its number of components.
enum class PinType : std::uint8_t {
    unknown, ///< of a node that is not fully wired, or has an error
    float1,
    float2,
    float3,
    float4,
    common, ///< one type for all such pins of a node: the widest that they are given
    any,    ///< an input takes what it is given; a result follows from the node's `rule`
};

/// "float", "float2", "float3" or "float4", as in HLSL; or the name of another enumerator.
[[nodiscard]] std::string_view name_of(PinType type);

/// An input that the node cannot do without.
struct NoFallback {};

/// An input that is left out of the code if it is given nothing.
struct Optional {};

/// The UV set and the transform that the material gives the node's texture slot.
struct SlotCoordinates {};

struct InputPin {
    std::string_view name;
    PinType type = PinType::common;

    /// What stands in if it is given nothing. A string names a type of node that has no inputs.
    std::variant<NoFallback, Optional, SlotCoordinates, float, std::string_view> fallback = {};
};

struct OutputPin {
    std::string_view name;
    std::string_view mask = {}; ///< the components of the node's result that it gives; empty: all
};

/// What a node is told by a key of its own and not by a pin. The key is the enumerator's name.
enum class Property : std::uint8_t {
    value,     ///< one to four numbers
    parameter, ///< a name from the graph's `parameters`
    texture,   ///< a name from the graph's `textures`
    flag,      ///< a name from the graph's `flags`
    mask,      ///< one to four letters of `xyzw`, or of `rgba`
    code,      ///< an HLSL expression
    result,    ///< the name of a fixed `PinType`
};

[[nodiscard]] std::string_view name_of(Property property);

/// How a node's type and code come about.
enum class NodeRule : std::uint8_t {
    formula,    ///< `result` and `code` say it all
    input,      ///< the same, and the code is so plain that it gets no variable
    constant,   ///< its `value`
    parameter,  ///< its `parameter`
    swizzle,    ///< the components of its input that its `mask` names
    append,     ///< as wide as its inputs together
    expression, ///< its `code`, in a function of its own
    surface,    ///< the graph's output: each input is a field of the surface
};

struct NodeType {
    std::string_view name;
    std::string_view category;
    std::string_view description;
    std::vector<InputPin> inputs = {};
    PinType result = PinType::common;

    /// HLSL. `$pin` is an input, widened to its pin's type; `@pin` is the same, but a scalar stays
    /// one; no `.` may follow either. `$texture`, `$sampler` and `$flag` follow from the
    /// properties.
    std::string_view code = {};

    NodeRule rule = NodeRule::formula;
    std::vector<OutputPin> outputs = {{"out"}}; ///< a link that names no pin means the first
    std::vector<Property> properties = {};      ///< all are required
    std::string_view function = {};             ///< HLSL that `code` calls, written once
};

/// All types of node, by category.
[[nodiscard]] std::span<const NodeType> node_library();

/// The one called `name`, or null.
[[nodiscard]] const NodeType* node_type_named(std::string_view name);

} // namespace galley
