#pragma once

#include "processors/geometry/gltf_terms.h"
#include "processors/model_export/glb_writer.h"
#include "processors/model_export/model_export.h"

namespace galley {

/// A texture as a material reads it.
struct UsedImage {
    std::string address;
    gltf::SlotContent content = gltf::SlotContent::color;

    friend bool operator==(const UsedImage&, const UsedImage&) = default;
};

/// Adds each to `images`, in order, as a PNG file of its largest mip with straight alpha.
[[nodiscard]] Result<void> export_images(GlbWriter& glb, std::span<const UsedImage> images,
                                         PayloadAt payload_at, JobSystem& jobs, ToolRunner& tools);

} // namespace galley
