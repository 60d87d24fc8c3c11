#include "processors/mesh/mesh_settings.h"

namespace galley {
namespace {

/// The choices of all semantics have the same numbers.
using AnyChoice = MeshLayout::Format<Semantic::position>;

AnyChoice choice_of(const MeshLayout& layout, Semantic semantic) {
    const auto any = [](auto choice) { return static_cast<AnyChoice>(choice); };
    const AnyChoice choices[] = {layout.position,    any(layout.normal), any(layout.tangent),
                                 any(layout.uv),     any(layout.color),  any(layout.joints),
                                 any(layout.weights)};
    return choices[static_cast<std::size_t>(semantic)];
}

bool is_of_skin(Semantic semantic) {
    return semantic == Semantic::joints || semantic == Semantic::weights;
}

std::optional<std::uint16_t> fixed_sets(const MeshLayout& layout, Semantic semantic) {
    if (semantic == Semantic::uv) return layout.uv_sets;
    return semantic == Semantic::color ? layout.color_sets : std::nullopt;
}

} // namespace

std::span<const VertexFormat> formats_for(Semantic semantic) {
    using enum VertexFormat;
    static constexpr VertexFormat position[] = {unorm16x4, half4, float3};
    static constexpr VertexFormat normal[] = {snorm8x4, snorm16x4, half4, float3};
    static constexpr VertexFormat tangent[] = {snorm8x4, snorm16x4, half4, float4};
    static constexpr VertexFormat uv[] = {unorm16x2, half2, float2};
    static constexpr VertexFormat color[] = {unorm8x4, unorm16x4, half4, float4};
    static constexpr VertexFormat joints[] = {uint8x4, uint16x4};
    static constexpr VertexFormat weights[] = {unorm8x4, unorm16x4, float4};
    const std::span<const VertexFormat> all[] = {position, normal, tangent, uv,
                                                 color,    joints, weights};
    return all[static_cast<std::size_t>(semantic)];
}

bool MeshLayout::allows(Semantic semantic, std::uint16_t set) const {
    const auto has = [&](Semantic other) { return choice_of(*this, other) != AnyChoice::none; };
    if (is_of_skin(semantic)) {
        return has(Semantic::joints) && has(Semantic::weights) && set < weight_sets;
    }
    if (semantic == Semantic::tangent && !has(Semantic::normal)) return false;
    const auto sets = fixed_sets(*this, semantic);
    return has(semantic) && (!sets || set < *sets);
}

std::uint16_t MeshLayout::required_sets(Semantic semantic) const {
    if (!allows(semantic) || is_of_skin(semantic)) return 0;
    const bool is_required = semantic == Semantic::position || named_format(semantic);
    return fixed_sets(*this, semantic).value_or(is_required ? 1 : 0);
}

std::optional<VertexFormat> MeshLayout::named_format(Semantic semantic) const {
    const AnyChoice choice = choice_of(*this, semantic);
    if (choice == AnyChoice::automatic || choice == AnyChoice::none) return std::nullopt;
    return static_cast<VertexFormat>(choice);
}

void describe(EnumType<LayoutPreset>& type) {
    type.name("LayoutPreset")
        .value("compact", LayoutPreset::compact, "The smallest format within the stated error.")
        .value("float", LayoutPreset::floats, "The source's values, exactly.");
}

void describe(EnumType<VertexStreams>& type) {
    using enum VertexStreams;
    type.name("VertexStreams")
        .value("interleaved", interleaved, "All attributes of a vertex lie together.")
        .value("position", position, "Positions lie apart, and the others together.")
        .value("separate", separate, "Each attribute lies apart, which compresses best.");
}

void describe(EnumType<MakeNormals>& type) {
    type.name("MakeNormals")
        .value("missing", MakeNormals::missing, "For triangles that have none.")
        .value("replace", MakeNormals::replace, "For all triangles.");
}

void describe(EnumType<MakeTangents>& type) {
    using enum MakeTangents;
    type.name("MakeTangents")
        .value("auto", automatic, "For parts that have none, and a normal map.")
        .value("always", always, "For parts that have none, and UVs.")
        .value("replace", replace, "For all parts that have UVs.")
        .value("never", never, "The source's own are kept.");
}

void describe(StructType<MeshLayout>& type) {
    using T = MeshLayout;
    type.name("MeshLayout")
        .field("preset", &T::preset, "What the format auto means.")
        .field("streams", &T::streams, "How attributes share the vertex buffer.")
        .field("position", &T::position, "The format of positions.")
        .field("normal", &T::normal, "The format of normals. If one is named, all meshes have it.")
        .field("tangent", &T::tangent, "The same for tangents.")
        .field("uv", &T::uv, "The same for texture coordinates.")
        .field("color", &T::color, "The same for colours.")
        .field("joints", &T::joints, "The format of a skinned mesh's joint indices.")
        .field("weights", &T::weights, "The format of its weights.")
        .field("uv_sets", &T::uv_sets, "If set, every mesh has this many.", {.min = 0, .max = 8})
        .field("color_sets", &T::color_sets, "The same for colours.", {.min = 0, .max = 8})
        .field("weight_sets", &T::weight_sets,
               "At most this many sets of four joints move a vertex: the strongest.",
               {.min = 1, .max = 8})
        .field("keep_unused", &T::keep_unused,
               "Whether to keep UVs and tangents that the part's own material does not read.");
}

void describe(StructType<MeshSettings>& type) {
    using T = MeshSettings;
    constexpr NumberRange share = {.min = 0, .max = 1};
    type.name("MeshSettings")
        .field("layout", &T::layout, "Which attributes a vertex has, and in which formats.")
        .field("position_bits", &T::position_bits,
               "A mesh's longest side spans 2^(bits-1) steps of its grid or more.",
               {.min = 1, .max = 24})
        .field("position_error", &T::position_error, "How far a vertex may move, in metres.",
               {.min = 0, .max = 1000})
        .field("normal_error", &T::normal_error,
               "How far a normal or tangent may turn, in degrees.", {.min = 0, .max = 180})
        .field("uv_error", &T::uv_error, "How far a UV may move, in widths of a texture.", share)
        .field("color_error", &T::color_error, "How far a linear colour may move.", share)
        .field("weight_error", &T::weight_error, "How far four joints' weights may move.", share)
        .field("normals", &T::normals, "When normals are made.")
        .field("smooth_angle", &T::smooth_angle,
               "Made normals are smooth across an edge that bends by at most this many degrees.",
               {.min = 0, .max = 180})
        .field("tangents", &T::tangents, "When tangents are made.")
        .field("keep_order", &T::keep_order,
               "Whether triangles keep the source's order, as those of blended materials do.")
        .field("lods", &T::lods, "The most levels of detail besides the full one.",
               {.min = 0, .max = 32})
        .field("lod_ratio", &T::lod_ratio, "The share of its triangles that a level passes on.",
               {.min = 0.01, .max = 0.9})
        .field("lod_error", &T::lod_error,
               "The error at which the levels end, as a share of the mesh's longest side.", share)
        .field("lod_lock_border", &T::lod_lock_border,
               "Whether open edges stay in all levels, for meshes that tile.")
        .field("meshlets", &T::meshlets, "Whether to add meshlets, for mesh shaders.")
        .field("meshlet_vertices", &T::meshlet_vertices, "The most vertices in a meshlet.",
               {.min = 3, .max = 255})
        .field("meshlet_triangles", &T::meshlet_triangles, "The most triangles in a meshlet.",
               {.min = 1, .max = 512});
}

} // namespace galley
