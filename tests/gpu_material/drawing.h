#pragma once

#include "gpu_material/resources.h"

namespace galley::gpu {

struct Draw {
    const Mesh& mesh;
    const Shader& vertex;
    const Shader& pixel;
    VkPipelineLayout layout = VK_NULL_HANDLE; ///< whose sets are bound
    Cull cull = Cull::back;
    bool mirrored = false;
};

/// Draws without depth or blending over zeros, and gives `side` rows of `side` times four floats.
[[nodiscard]] Bytes render(const Device& device, const Draw& draw, std::uint32_t side);

} // namespace galley::gpu
