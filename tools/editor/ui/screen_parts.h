// What both screens do with ImGui's output.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/function_ref.h>
#include <galley/core/result.h>
#include <galley_internal/platform/canvas.h>

#include <imgui.h>

namespace galley::editor {

/// Makes the screen's copies of ImGui's textures agree with them. A changed one is made anew, which
/// is rare: it takes a glyph that has not been drawn before.
[[nodiscard]] Result<void>
renew_textures(const ImDrawData& frame,
               FunctionRef<Result<ImTextureID>(platform::Size, Bytes)> make,
               FunctionRef<void(ImTextureID)> destroy);

/// Tells ImGui that all of those copies have gone.
void forget_textures();

/// The pixels that `command` may touch, of a target of `size`. It may be empty.
[[nodiscard]] platform::Area clip_of(const ImDrawCmd& command, const ImDrawData& frame,
                                     platform::Size size);

[[nodiscard]] platform::Size pixels_of(const ImDrawData& frame);

} // namespace galley::editor
