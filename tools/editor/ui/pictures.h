// Showing an image of the GPU's in the interface.

#pragma once

#include <imgui.h>

namespace galley::rhi {
class Image;
}

namespace galley::editor {

/// What `ImGui::Image` and `ImDrawList::AddImage` take, for this frame only. `image` is `rgba8`, is
/// shown as it is stored but for its alpha, has the role `sampled` for the fragment stage by the
/// end of the panel's `draw`, and lives until the next frame begins.
[[nodiscard]] ImTextureID picture(const rhi::Image& image);

} // namespace galley::editor
