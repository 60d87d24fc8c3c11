#pragma once

#include "processors/model/gltf_file.h"
#include "processors/model/imported_model.h"

namespace galley {

/// Reads the places where materials use textures, and adds each image to the model on first use.
class TextureReader {
public:
    TextureReader(GltfFile& file, ImportedModel& model)
        : file_(&file), model_(&model), images_(file.images.size()) {}

    /// Nothing if `use` is absent, or at fault. `name` must outlive the model.
    [[nodiscard]] std::optional<ImportedSlot> read(std::string_view name, JsonValue use,
                                                   TextureRole role);

private:
    std::optional<std::uint32_t> image_of(JsonValue texture);
    void load(std::uint32_t index, ImportedImage& image);

    GltfFile* file_;
    ImportedModel* model_;
    std::vector<std::optional<std::uint32_t>> images_; ///< the model's index, once one is used
};

} // namespace galley
