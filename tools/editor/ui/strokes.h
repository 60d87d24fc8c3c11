// Outlines of a given width. Dear ImGui 1.92.8 exchanged the width and the flags in these calls,
// and the null preset builds with an earlier one.

#pragma once

#include <imgui.h>

#include <span>

namespace galley::editor {

inline void stroke_line(ImDrawList& list, std::span<const ImVec2> points, ImU32 color, float width,
                        ImDrawFlags flags = ImDrawFlags_None) {
#if IMGUI_VERSION_NUM >= 19280
    list.AddPolyline(points.data(), static_cast<int>(points.size()), color, width, flags);
#else
    list.AddPolyline(points.data(), static_cast<int>(points.size()), color, flags, width);
#endif
}

/// Draws and ends the list's path.
inline void stroke_path(ImDrawList& list, ImU32 color, float width, ImDrawFlags flags) {
    stroke_line(list, {list._Path.begin(), list._Path.end()}, color, width, flags);
    list.PathClear();
}

inline void stroke_rect(ImDrawList& list, ImVec2 min, ImVec2 max, ImU32 color, float rounding,
                        float width) {
#if IMGUI_VERSION_NUM >= 19280
    list.AddRect(min, max, color, rounding, width);
#else
    list.AddRect(min, max, color, rounding, ImDrawFlags_None, width);
#endif
}

} // namespace galley::editor
