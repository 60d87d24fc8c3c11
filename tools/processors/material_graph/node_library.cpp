#include "processors/material_graph/node_library.h"

#include <algorithm>

namespace galley {
namespace {

using enum PinType;
using namespace std::string_view_literals;

constexpr std::string_view turn_function =
    R"(float2 turn_about(float2 uv, float2 center, float angle) {
    float2 offset = uv - center;
    float c = cos(angle);
    float s = sin(angle);
    return center + float2(c * offset.x - s * offset.y, s * offset.x + c * offset.y);
}
)";

constexpr std::string_view flipbook_function =
    R"(float2 flipbook_uv(float2 uv, float2 cells, float index) {
    float row = floor((floor(index) + 0.5) / cells.x);
    float column = floor(index) - row * cells.x;
    return (uv + float2(column, row - cells.y * floor((row + 0.5) / cells.y))) / cells;
}
)";

constexpr std::string_view blend_function = R"(float3 blend_normals(float3 a, float3 b) {
    return normalize(float3(a.xy * b.z + b.xy * a.z, max(a.z * b.z, 1e-6)));
}
)";

// Hashing integers gives the same picture on every GPU, which the customary sine does not.
constexpr std::string_view noise_function = R"(float lattice_hash(int2 corner) {
    uint bits = asuint(corner.x) * 0x9E3779B1u + asuint(corner.y) * 0x85EBCA77u;
    bits = (bits ^ (bits >> 15)) * 0xC2B2AE3Du;
    return float((bits ^ (bits >> 13)) >> 8) / 16777215.0;
}

float value_noise(float2 uv) {
    int2 cell = int2(floor(uv));
    float2 t = smoothstep(float2(0, 0), float2(1, 1), frac(uv));
    return lerp(lerp(lattice_hash(cell), lattice_hash(cell + int2(1, 0)), t.x),
                lerp(lattice_hash(cell + int2(0, 1)), lattice_hash(cell + int2(1, 1)), t.x), t.y);
}
)";

NodeType input(std::string_view name, std::string_view description, PinType type,
               std::string_view code, std::vector<OutputPin> outputs = {{"out"}}) {
    return {name, "Inputs", description, {}, type, code, NodeRule::input, std::move(outputs)};
}

NodeType of_one(std::string_view name, std::string_view description, std::string_view code) {
    return {name, "Arithmetic", description, {{"value"}}, common, code};
}

NodeType of_two(std::string_view name, std::string_view description, std::string_view code) {
    return {name, "Arithmetic", description, {{"a"}, {"b"}}, common, code};
}

std::vector<OutputPin> channels() {
    return {{"rgba"}, {"rgb", "xyz"}, {"r", "x"}, {"g", "y"}, {"b", "z"}, {"a", "w"}};
}

constexpr InputPin uv = {"uv", float2, "uv"sv};
constexpr InputPin slot_uv = {"uv", float2, SlotCoordinates()};

// One row a node reads better than what a formatter makes of it.
// clang-format off
std::vector<NodeType> make_library() {
    using enum Property;
    return {
        {"surface", "Output", "What the point is made of. A graph has exactly one",
         {{"base_color", float3, Optional()}, {"alpha", float1, Optional()},
          {"metallic", float1, Optional()}, {"roughness", float1, Optional()},
          {"normal", float3, Optional()}, {"emissive", float3, Optional()},
          {"occlusion", float1, Optional()}, {"alpha_cutoff", float1, Optional()},
          {"unlit", float1, Optional()}},
         float1, "", NodeRule::surface, {}},

        {"constant", "Inputs", "A number or a vector that is compiled in",
         {}, any, "", NodeRule::constant, {{"out"}}, {value}},
        {"parameter", "Inputs", "A number or a vector that instances may set",
         {}, any, "", NodeRule::parameter, {{"out"}}, {parameter}},
        input("uv", "The mesh's first texture coordinates", float2, "input.uv0"),
        input("uv1", "Its second ones", float2, "input.uv1"),
        input("vertex_color", "The mesh's colours, linear", float4, "input.color", channels()),
        input("world_position", "The point, in metres", float3, "input.position"),
        input("world_normal", "The mesh's normal, of unit length", float3, "input.normal"),
        input("view_direction", "Towards the camera, of unit length", float3, "input.view"),
        input("camera_position", "In the world", float3, "frame.camera_position"),
        input("time", "In seconds", float1, "input.time"),

        {"sample", "Textures", "A filtered texel", {slot_uv},
         float4, "$texture.Sample($sampler, $uv)", NodeRule::formula, channels(), {texture}},
        {"sample_level", "Textures", "The same from one mip level",
         {slot_uv, {"level", float1, 0.0F}},
         float4, "$texture.SampleLevel($sampler, $uv, $level)", NodeRule::formula, channels(),
         {texture}},
        {"normal_map", "Textures", "A normal in tangent space, leaning `strength` times as far",
         {slot_uv, {"strength", float1, 1.0F}},
         float3, "unpack_normal($texture.Sample($sampler, $uv), $strength)", NodeRule::formula,
         {{"out"}}, {texture}},
        {"noise", "Textures", "Smooth value noise from 0 to 1, with `scale` cells to the unit",
         {uv, {"scale", float2, 8.0F}},
         float1, "value_noise($uv * @scale)", NodeRule::formula, {{"out"}}, {}, noise_function},

        {"tiling", "Coordinates", "`uv * scale + offset`",
         {uv, {"scale", float2, 1.0F}, {"offset", float2, 0.0F}}, float2, "$uv * @scale + @offset"},
        {"panner", "Coordinates", "`uv + speed * time`",
         {uv, {"speed", float2}, {"time", float1, "time"sv}}, float2, "$uv + @speed * $time"},
        {"rotate", "Coordinates", "Turns from u towards v, in radians",
         {uv, {"angle", float1}, {"center", float2, 0.5F}},
         float2, "turn_about($uv, $center, $angle)", NodeRule::formula, {{"out"}}, {},
         turn_function},
        {"flipbook", "Coordinates", "One of a sheet's `cells` (columns, rows), row by row, looping",
         {uv, {"cells", float2}, {"index", float1, "time"sv}},
         float2, "flipbook_uv($uv, $cells, $index)", NodeRule::formula, {{"out"}}, {},
         flipbook_function},

        of_two("add", "`a + b`", "@a + @b"),
        of_two("subtract", "`a - b`", "@a - @b"),
        of_two("multiply", "`a * b`", "@a * @b"),
        of_two("divide", "`a / b`", "@a / @b"),
        of_two("modulo", "The remainder, with the sign of `b`", "@a - @b * floor(@a / @b)"),
        of_two("min", "The smaller", "min($a, $b)"),
        of_two("max", "The larger", "max($a, $b)"),
        {"power", "Arithmetic", "A negative base counts as 0", {{"base"}, {"exponent"}},
         common, "pow(max($base, 0.0), $exponent)"},
        of_one("negate", "`-value`", "-$value"),
        of_one("one_minus", "`1 - value`", "1.0 - $value"),
        of_one("abs", "Without its sign", "abs($value)"),
        of_one("sign", "-1, 0 or 1", "sign($value)"),
        of_one("floor", "Rounds down", "floor($value)"),
        of_one("ceil", "Rounds up", "ceil($value)"),
        of_one("round", "To the nearest whole number; a half goes up", "floor($value + 0.5)"),
        of_one("fraction", "`value - floor(value)`", "frac($value)"),
        of_one("square_root", "A negative value counts as 0", "sqrt(max($value, 0.0))"),
        of_one("exp", "e to this power", "exp($value)"),
        of_one("log", "The natural logarithm", "log($value)"),
        of_one("sine", "Of radians", "sin($value)"),
        of_one("cosine", "Of radians", "cos($value)"),
        {"angle", "Arithmetic", "Of the point (x, y), from -pi to pi", {{"y"}, {"x"}},
         common, "atan2($y, $x)"},

        {"lerp", "Interpolation", "`a` where `t` is 0, and `b` where it is 1",
         {{"a"}, {"b"}, {"t"}}, common, "lerp($a, $b, $t)"},
        {"remap", "Interpolation", "From one range to another, without clamping",
         {{"value"}, {"from_min", common, 0.0F}, {"from_max", common, 1.0F},
          {"to_min", common, 0.0F}, {"to_max", common, 1.0F}},
         common, "@to_min + (@value - @from_min) / (@from_max - @from_min) * (@to_max - @to_min)"},
        {"clamp", "Interpolation", "Keeps within a range",
         {{"value"}, {"min", common, 0.0F}, {"max", common, 1.0F}},
         common, "clamp($value, $min, $max)"},
        {"saturate", "Interpolation", "Keeps within 0 and 1", {{"value"}},
         common, "saturate($value)"},
        {"step", "Interpolation", "0 below `edge`, and otherwise 1",
         {{"value"}, {"edge", common, 0.5F}}, common, "step($edge, $value)"},
        {"smoothstep", "Interpolation", "Eases from 0 at `min` to 1 at `max`",
         {{"value"}, {"min", common, 0.0F}, {"max", common, 1.0F}},
         common, "smoothstep($min, $max, $value)"},
        {"if_greater", "Interpolation", "`then` if `a > b`, and otherwise `else`",
         {{"a", float1}, {"b", float1}, {"then"}, {"else"}}, common, "$a > $b ? $then : $else"},
        {"switch", "Interpolation", "Chosen by a flag, so the other side costs nothing",
         {{"on"}, {"off"}}, common, "$flag ? $on : $off", NodeRule::formula, {{"out"}}, {flag}},

        {"swizzle", "Vectors", "The components that the mask names, such as `zyx` or `rg`",
         {{"value", any}}, any, "", NodeRule::swizzle, {{"out"}}, {mask}},
        {"split", "Vectors", "Each component by itself", {{"value"}}, common, "$value",
         NodeRule::formula, {{"x", "x"}, {"y", "y"}, {"z", "z"}, {"w", "w"}}},
        {"combine", "Vectors", "A vector of numbers",
         {{"x", float1, 0.0F}, {"y", float1, 0.0F}, {"z", float1, 0.0F}, {"w", float1, 0.0F}},
         float4, "float4($x, $y, $z, $w)", NodeRule::formula,
         {{"xyzw"}, {"xyz", "xyz"}, {"xy", "xy"}}},
        {"append", "Vectors", "The components of `a`, then those of `b`", {{"a", any}, {"b", any}},
         any, "", NodeRule::append},
        {"dot", "Vectors", "The dot product", {{"a"}, {"b"}}, float1, "dot($a, $b)"},
        {"cross", "Vectors", "The cross product", {{"a", float3}, {"b", float3}},
         float3, "cross($a, $b)"},
        {"length", "Vectors", "Euclidean", {{"value"}}, float1, "length($value)"},
        {"distance", "Vectors", "Euclidean", {{"a"}, {"b"}}, float1, "length(@a - @b)"},
        {"normalize", "Vectors", "Of unit length; zero stays zero", {{"value"}},
         common, "$value / max(length($value), 1e-18)"},
        {"reflect", "Vectors", "A direction after it has bounced off a surface",
         {{"direction", float3}, {"normal", float3, "world_normal"sv}},
         float3, "reflect($direction, $normal)"},

        {"luminance", "Colours and normals", "By the weights of Rec. 709", {{"color", float3}},
         float1, "dot($color, float3(0.2126, 0.7152, 0.0722))"},
        {"desaturate", "Colours and normals", "Towards its luminance",
         {{"color", float3}, {"amount", float1, 1.0F}},
         float3, "$color + (dot($color, float3(0.2126, 0.7152, 0.0722)) - $color) * $amount"},
        {"blend_normals", "Colours and normals", "Adds the slopes of two normals in tangent space",
         {{"a", float3}, {"b", float3}},
         float3, "blend_normals($a, $b)", NodeRule::formula, {{"out"}}, {}, blend_function},
        {"normal_to_world", "Colours and normals", "From tangent space, to unit length",
         {{"normal", float3}}, float3, "normal_to_world(input, $normal)"},
        {"fresnel", "Colours and normals", "`base` where the normal faces the camera; 1 at the rim",
         {{"normal", float3, "world_normal"sv}, {"exponent", float1, 5.0F}, {"base", float1, 0.0F}},
         float1, "lerp($base, 1.0, pow(1.0 - saturate(dot($normal, input.view)), $exponent))"},

        {"reroute", "Other", "Passes its input on, to keep a canvas tidy", {{"value"}},
         common, "$value"},
        {"expression", "Other", "One HLSL expression of the inputs that are connected",
         {{"a", any, Optional()}, {"b", any, Optional()}, {"c", any, Optional()},
          {"d", any, Optional()}},
         any, "", NodeRule::expression, {{"out"}}, {code, result}},
    };
}
// clang-format on

} // namespace

std::string_view name_of(PinType type) {
    constexpr std::string_view names[] = {"unknown", "float",  "float2", "float3",
                                          "float4",  "common", "any"};
    return names[static_cast<std::size_t>(type)];
}

std::string_view name_of(Property property) {
    constexpr std::string_view names[] = {"value", "parameter", "texture", "flag",
                                          "mask",  "code",      "result"};
    return names[static_cast<std::size_t>(property)];
}

std::span<const NodeType> node_library() {
    static const std::vector<NodeType> library = make_library();
    return library;
}

const NodeType* node_type_named(std::string_view name) {
    const std::span<const NodeType> library = node_library();
    const auto found = std::ranges::find(library, name, &NodeType::name);
    return found == library.end() ? nullptr : &*found;
}

} // namespace galley
