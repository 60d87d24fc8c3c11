// Icons are strokes and fills on a grid of 16, so they are sharp at any size.

#pragma once

#include <cstdint>

struct ImDrawList;
struct ImVec2;

namespace galley::editor {

enum class Icon : std::uint8_t {
    none,
    // clang-format off
    // What things are.
    folder, file, texture, model, material, graph, shader, prefab, level, sound, font, data,
    animation, entity, light, camera, component, ship,
    // Panels.
    browser, properties, hierarchy, console, profiler,
    // What can be done.
    play, pause, step, stop, simulate, select, move, rotate, scale, snap, globe, grid, list, frame,
    add, remove, close, search, filter, save, revert, link, eye, lock,
    up, down, right,
    // How things stand.
    check, info, warning, error, dot, clock,
    // clang-format on
};

/// The side of an icon beside text, in points.
inline constexpr float icon_size = 16;

/// Draws `icon` into the square at `corner`.
void draw_icon(ImDrawList& list, Icon icon, const ImVec2& corner, float side, std::uint32_t color);

} // namespace galley::editor
