// The two ways in which the interface gets into a window.

#pragma once

#include "editor/ui/gui.h"

#include <galley/platform/window.h>

namespace galley {
class Profiler;
class Registry;
} // namespace galley

namespace galley::editor {

/// It must end before the `Gui` does.
class Screen {
public:
    virtual ~Screen() = default;

    /// Draws a frame, unless the window cannot show one at present.
    [[nodiscard]] virtual Result<void> show(const ImDrawData& frame,
                                            std::span<const rhi::Image* const> pictures) = 0;
};

/// One pass on `device`, which has a window. The picture appears when the device's frame is ended.
/// `own_content` is the viewer's, and is not kept. `profiler` may be null.
[[nodiscard]] Result<std::unique_ptr<Screen>>
open_device_screen(rhi::Device& device, Registry& own_content, Profiler* profiler);

/// Through a `platform::Canvas`, where pictures are plain dark boxes.
[[nodiscard]] Result<std::unique_ptr<Screen>> open_canvas_screen(platform::Window& window);

} // namespace galley::editor
