// A model between its importer and its cooked form. Every index in it is in range and every number
// finite, and nothing in it is peculiar to one source format.

#pragma once

#include "processors/model/placement.h"
#include "processors/texture/texture_processor.h"

#include <galley/formats/material.h>
#include <galley/formats/mesh.h>

namespace galley {

/// How many floats a vertex has for `semantic`.
[[nodiscard]] constexpr std::uint32_t width_of(Semantic semantic) {
    if (semantic == Semantic::uv) return 2;
    return semantic == Semantic::position || semantic == Semantic::normal ? 3 : 4;
}

/// One attribute of every vertex of a part.
struct VertexStream {
    Semantic semantic = Semantic::position;
    std::uint16_t set = 0;
    std::vector<float> values;
};

/// At least one triangle, and no vertex that none uses.
struct ImportedPart {
    std::vector<VertexStream> streams; ///< positions first
    std::vector<std::uint32_t> indices;
    std::optional<std::uint32_t> material;

    [[nodiscard]] std::size_t vertex_count() const { return streams[0].values.size() / 3; }

    [[nodiscard]] const VertexStream* stream(Semantic semantic, std::uint16_t set = 0) const {
        for (const VertexStream& stream : streams) {
            if (stream.semantic == semantic && stream.set == set) return &stream;
        }
        return nullptr;
    }
};

struct ImportedMesh {
    std::string name;
    std::vector<ImportedPart> parts; ///< empty if the source's mesh has no triangles
};

/// An image that a material uses: a file of its own, or a file's bytes within the source.
struct ImportedImage {
    std::string name;
    std::string place; ///< where the source has it, for messages
    std::string path;  ///< for `Context::refer`; empty if the image is embedded
    Bytes bytes;
    Position position; ///< of the path, if that is at fault and the source is text
};

struct ImportedSlot {
    TextureSlot slot; ///< without its address
    std::uint32_t image = 0;
    TextureRole role = TextureRole::color;
    std::optional<float> cutoff; ///< the texture's alpha below which the surface is absent
};

struct ImportedMaterial {
    std::string name;
    AlphaMode alpha_mode = AlphaMode::opaque;
    bool double_sided = false;
    std::vector<MaterialParameter> parameters;
    std::vector<ImportedSlot> slots;
};

struct ImportedNode {
    std::string name;
    std::optional<std::uint32_t> parent; ///< below the node's own index
    std::optional<std::uint32_t> mesh;
    Transform local;
    Affine to_parent; ///< as `local`, with any shear that the source has
};

struct ImportedModel {
    std::vector<ImportedNode> nodes;
    std::vector<ImportedMesh> meshes;
    std::vector<ImportedMaterial> materials;
    std::vector<ImportedImage> images;
    std::vector<Buffer> storage; ///< what images point into, where the context does not own it
};

} // namespace galley
