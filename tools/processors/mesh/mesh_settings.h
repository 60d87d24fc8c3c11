#pragma once

#include <galley/data/type.h>
#include <galley/formats/mesh.h>

namespace galley {

/// What `auto` means for the format of an attribute.
enum class LayoutPreset : std::uint8_t { compact, floats };

/// How attributes share the vertex buffer.
enum class VertexStreams : std::uint8_t { interleaved, position, separate };

/// The formats that can hold `semantic`, from the smallest to the one that is exact.
[[nodiscard]] std::span<const VertexFormat> formats_for(Semantic semantic);

/// `auto`, `none`, or a `VertexFormat`. Each semantic has a type of its own, so that a format that
/// cannot hold it is refused at its line.
template <Semantic Of>
struct Choice {
    enum class Format : std::uint8_t { automatic = 254, none = 255 };

    friend void describe(EnumType<Format>& type) {
        type.value("auto", Format::automatic, "As the preset has it.");
        if (Of != Semantic::position) type.value("none", Format::none, "Left out.");
        for (const VertexFormat format : formats_for(Of)) {
            type.value(name_of(format), static_cast<Format>(format));
        }
    }
};

/// The table `mesh.layout`.
struct MeshLayout {
    template <Semantic Of>
    using Format = typename Choice<Of>::Format;

    LayoutPreset preset = LayoutPreset::compact;
    VertexStreams streams = VertexStreams::separate;
    Format<Semantic::position> position = Format<Semantic::position>::automatic;
    Format<Semantic::normal> normal = Format<Semantic::normal>::automatic;
    Format<Semantic::tangent> tangent = Format<Semantic::tangent>::automatic;
    Format<Semantic::uv> uv = Format<Semantic::uv>::automatic;
    Format<Semantic::color> color = Format<Semantic::color>::automatic;
    Format<Semantic::joints> joints = Format<Semantic::joints>::automatic;
    Format<Semantic::weights> weights = Format<Semantic::weights>::automatic;
    std::optional<std::uint16_t> uv_sets = {}, color_sets = {}; ///< left to the source if not set
    std::uint16_t weight_sets = 8;
    bool keep_unused = true;

    /// False if it is left out, or what it depends on is.
    [[nodiscard]] bool allows(Semantic semantic, std::uint16_t set = 0) const;
    /// How many sets every mesh has, whatever its source.
    [[nodiscard]] std::uint16_t required_sets(Semantic semantic) const;
    /// Nothing for `auto` and `none`.
    [[nodiscard]] std::optional<VertexFormat> named_format(Semantic semantic) const;
};

/// When normals are made.
enum class MakeNormals : std::uint8_t { missing, replace };

/// When tangents are made.
enum class MakeTangents : std::uint8_t { automatic, always, replace, never };

/// The section `mesh` of rules and sidecars.
struct MeshSettings {
    MeshLayout layout = {};
    std::uint32_t position_bits = 15;
    float position_error = 0.001F;
    float normal_error = 0.5F;
    float uv_error = 0.0001F;
    float color_error = 0.004F;
    float weight_error = 0.01F;

    MakeNormals normals = MakeNormals::missing;
    float smooth_angle = 0;
    MakeTangents tangents = MakeTangents::automatic;
    bool keep_order = false;

    std::uint32_t lods = 8;
    float lod_ratio = 0.5F;
    float lod_error = 0.1F;
    bool lod_lock_border = false;

    bool meshlets = false;
    std::uint32_t meshlet_vertices = 64;
    std::uint32_t meshlet_triangles = 124;
};

/// The words and keys by which documents know these types.
void describe(EnumType<LayoutPreset>& type);
void describe(EnumType<VertexStreams>& type);
void describe(EnumType<MakeNormals>& type);
void describe(EnumType<MakeTangents>& type);
void describe(StructType<MeshLayout>& type);
void describe(StructType<MeshSettings>& type);

} // namespace galley
