// Showing an image of the GPU's in the interface.

#pragma once

#include <imgui.h>

#include <cstdint>
#include <optional>

namespace galley::rhi {
class Image;
}

namespace galley::editor {

struct PictureLook {
    /// One colour channel alone, or alpha alone, is shown as grey. Without alpha, it is opaque.
    bool red = true;
    bool green = true;
    bool blue = true;
    bool alpha = true;

    std::optional<std::uint32_t> mip = {}; ///< otherwise the one that fits
    bool is_smooth = true;                 ///< whether magnified texels blend
    float exposure = 1;                    ///< multiplies the colour
};

/// What `ImGui::Image` and `ImDrawList::AddImage` take, for this frame only. `image` is flat, has
/// the role `sampled` for the fragment stage by the end of the panel's `draw`, and lives until the
/// next frame begins. One whose format holds light is encoded for the screen; others show as
/// stored.
[[nodiscard]] ImTextureID picture(const rhi::Image& image, const PictureLook& look = {});

} // namespace galley::editor
