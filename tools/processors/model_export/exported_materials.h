#pragma once

#include "processors/model_export/exported_images.h"

#include <galley/formats/material_instance.h>

#include <map>

namespace galley {

/// What a primitive must know of its material.
struct ExportedMaterial {
    std::uint32_t index = 0;
    std::uint32_t uv_sets = 0; ///< how many its textures need
};

/// Adds each material to a file once. Parameters and slots that glTF has no place for are left out.
class ExportedMaterials {
public:
    /// Both must outlive it.
    ExportedMaterials(GlbWriter& glb, PayloadAt payload_at) : glb_(&glb), payload_at_(payload_at) {}

    /// The `MIN` at `address`.
    [[nodiscard]] Result<ExportedMaterial> add(std::string_view address);

    /// What the materials so far expect in the file's `images`.
    [[nodiscard]] std::span<const UsedImage> images() const { return images_; }

private:
    DataNode texture_info(const TextureSlot& slot, gltf::SlotContent content);

    GlbWriter* glb_;
    PayloadAt payload_at_;
    std::map<std::string, ExportedMaterial, std::less<>> added_;
    std::vector<UsedImage> images_;
};

} // namespace galley
