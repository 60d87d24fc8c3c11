// For tests: what the glTF importer gives, before anything is welded, ordered or quantized.

#pragma once

#include "processors/model/gltf_import.h"

#include "support/cooked_model.h"
#include "support/gltf_sample.h"

namespace galley {

/// Its images point at bytes that are gone.
struct ImportedGltf : ImportedModel {
    explicit ImportedGltf(Bytes source, Surroundings around = {}) {
        const CookedModel run(source, std::move(around), [&](Context& context) -> Result<void> {
            GALLEY_LET(static_cast<ImportedModel&>(*this), import_gltf(context));
            return {};
        });
        result = run.result;
        warnings = run.warnings;
    }

    explicit ImportedGltf(const GltfSample& sample, Surroundings around = {})
        : ImportedGltf(sample.glb(), std::move(around)) {}

    /// Of the first mesh.
    [[nodiscard]] const ImportedPart& part(std::size_t index = 0) const {
        must(result);
        return meshes.at(0).parts.at(index);
    }

    /// An attribute of the first part, at each of its indices in turn.
    [[nodiscard]] std::vector<float> corners(Semantic semantic, std::uint16_t set = 0) const {
        const VertexStream* stream = part().stream(semantic, set);
        std::vector<float> values;
        for (const std::uint32_t index : part().indices) {
            for (std::uint32_t i = 0; stream != nullptr && i < width_of(semantic); ++i) {
                values.push_back(stream->values.at(index * width_of(semantic) + i));
            }
        }
        return values;
    }

    Result<void> result;
    std::string warnings; ///< a line each
};

} // namespace galley
