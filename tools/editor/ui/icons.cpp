// An icon is shapes with `;` between them. Each is a letter and its numbers:
//
//     l  a line through points       p  the same, closed       f  the same, filled; convex
//     r  a rectangle by two corners  b  the same, filled
//     c  a circle: centre, radius    d  the same, filled       e  an ellipse: centre, two radii
//     a  an arc: centre, radius, and two angles in degrees, clockwise from the right

#include "editor/ui/icons.h"

#include <imgui.h>

#include <array>
#include <charconv>
#include <numbers>
#include <ranges>
#include <span>
#include <string_view>

namespace galley::editor {
namespace {

std::string_view shapes_of(Icon icon) {
    switch (icon) {
    case Icon::none: return "";
    case Icon::folder: return "p1.5 3 6 3 7.5 5 14.5 5 14.5 13 1.5 13";
    case Icon::file: return "p3.5 1.5 9.5 1.5 12.5 4.5 12.5 14.5 3.5 14.5;l9 2 9 5 12 5";
    case Icon::texture: return "r1.5 2.5 14.5 13.5;l2 12 6 8 9 11 11 9 14 12;d10.8 5.8 1.2";
    case Icon::model:
        return "p8 1.5 14 4.5 14 11.5 8 14.5 2 11.5 2 4.5;l2 4.5 8 7.5 14 4.5;l8 7.5 8 14.5";
    case Icon::material: return "c8 8 6.3;a8 8 3.7 185 265";
    case Icon::graph:
        return "r1.5 1.5 6 5.5;r1.5 10.5 6 14.5;r10.5 6 15 10;l6 3.5 8 3.5 8 12.5 6 12.5;l8 8 10.5 "
               "8";
    case Icon::shader: return "l5 4.5 1.5 8 5 11.5;l11 4.5 14.5 8 11 11.5;l9.2 3 6.8 13";
    case Icon::prefab:
        return "f8 1 13.6 3.9 8 6.8 2.4 3.9;f1.7 5.1 7.3 8 7.3 14.8 1.7 11.8;f8.7 8 14.3 5.1 14.3 "
               "11.8 8.7 14.8";
    case Icon::level:
        return "p1.5 4 6 2.5 10 4 14.5 2.5 14.5 12 10 13.5 6 12 1.5 13.5;l6 2.5 6 12;l10 4 10 13.5";
    case Icon::sound: return "p1.5 6 4 6 7.5 3 7.5 13 4 10 1.5 10;a8 8 3 -45 45;a8 8 6 -45 45";
    case Icon::font: return "l3 14 8 2 13 14;l4.8 10 11.2 10";
    case Icon::data:
        return "r1.5 2.5 14.5 13.5;l1.5 6.5 14.5 6.5;l1.5 10 14.5 10;l6.5 6.5 6.5 13.5";
    case Icon::animation:
        return "p11 4.5 14.5 8 11 11.5 7.5 8;l1 8 5.5 8;l2.5 5 6.5 5;l2.5 11 6.5 11";
    case Icon::entity: return "p8 2.5 13.5 8 8 13.5 2.5 8;d8 8 1.2";
    case Icon::light: return "a8 6 4.3 120 420;l5.9 9.7 6 12 10 12 10.1 9.7;l6.5 14.5 9.5 14.5";
    case Icon::camera: return "r1.5 4 10.5 12;l10.5 7 14.5 4.5 14.5 11.5 10.5 9";
    case Icon::component: return "p8 1.5 13.6 4.7 13.6 11.3 8 14.5 2.4 11.3 2.4 4.7;c8 8 2.2";
    case Icon::ship:
        return "f1 11.4 15 11.4 12.4 14.6 3.6 14.6;f8.6 1 14 10.2 8.6 10.2;f7.4 3.6 7.4 10.2 3 "
               "10.2";
    case Icon::browser:
    case Icon::grid: return "r2 2 6.7 6.7;r9.3 2 14 6.7;r2 9.3 6.7 14;r9.3 9.3 14 14";
    case Icon::properties:
        return "l1.5 4 14.5 4;l1.5 8 14.5 8;l1.5 12 14.5 12;d5 4 1.9;d11 8 1.9;d7 12 1.9";
    case Icon::hierarchy:
        return "l1.5 3.5 10 3.5;l3.5 3.5 3.5 12.5 6 12.5;l3.5 8 6 8;l8 8 14.5 8;l8 12.5 14.5 12.5";
    case Icon::console: return "r1.5 2.5 14.5 13.5;l4 6 6.5 8.2 4 10.4;l8 10.5 11.5 10.5";
    case Icon::profiler: return "l1 8.5 4 8.5 6 3 9.5 13.5 11.5 8.5 15 8.5";
    case Icon::play: return "f4 2.5 13.5 8 4 13.5";
    case Icon::pause: return "b3.5 3 6.7 13;b9.3 3 12.5 13";
    case Icon::step: return "f3 3 10.5 8 3 13;b11 3 13.3 13";
    case Icon::stop: return "b3.3 3.3 12.7 12.7";
    case Icon::simulate: return "c8 8 6.3;f6.3 4.9 11.4 8 6.3 11.1";
    case Icon::select: return "p3.5 2 12.5 9 8.3 9.8 5 13.5";
    case Icon::move:
        return "l8 2 8 14;l2 8 14 8;f8 .3 10.4 3.3 5.6 3.3;f8 15.7 5.6 12.7 10.4 12.7;f.3 8 3.3 "
               "5.6 3.3 10.4;f15.7 8 12.7 10.4 12.7 5.6";
    case Icon::rotate: return "a8 8 5.5 20 315;f14 1.8 14 6.6 9.2 6.6;d8 8 1.2";
    case Icon::scale: return "r2 8.5 7.5 14;l7.5 8.5 13 3;l9 2.5 13.5 2.5 13.5 7";
    case Icon::snap:
        return "a8 8.5 5.5 0 180;a8 8.5 2 0 180;l2.5 8.5 2.5 2.5 6 2.5 6 8.5;l10 8.5 10 2.5 13.5 "
               "2.5 13.5 8.5;b2.5 2.5 6 5.5;b10 2.5 13.5 5.5";
    case Icon::globe: return "c8 8 6.3;e8 8 2.7 6.3;l1.7 8 14.3 8";
    case Icon::list:
        return "d2.5 4 1;d2.5 8 1;d2.5 12 1;l5.5 4 14.5 4;l5.5 8 14.5 8;l5.5 12 14.5 12";
    case Icon::frame:
        return "l2 5.5 2 2 5.5 2;l10.5 2 14 2 14 5.5;l14 10.5 14 14 10.5 14;l5.5 14 2 14 2 10.5;d8 "
               "8 1.8";
    case Icon::add: return "l8 3 8 13;l3 8 13 8";
    case Icon::remove:
        return "l2.5 4.5 13.5 4.5;l6 4.5 6 2 10 2 10 4.5;l4 4.5 4.7 14 11.3 14 12 4.5";
    case Icon::close: return "l4.3 4.3 11.7 11.7;l11.7 4.3 4.3 11.7";
    case Icon::search: return "c6.8 6.8 4.4;l10 10 14 14";
    case Icon::filter: return "p2 3 14 3 9.5 8.5 9.5 13.5 6.5 12 6.5 8.5";
    case Icon::save:
        return "p2.5 2.5 11 2.5 13.5 5 13.5 13.5 2.5 13.5;l5 13.5 5 9 11 9 11 13.5;l5 5.5 9 5.5";
    case Icon::revert: return "a8.3 8.3 4.8 -135 150;f2.6 2.6 7 7 2.6 7";
    case Icon::link:
        return "l7 3.5 2.5 3.5 2.5 13.5 12.5 13.5 12.5 9;l7 9 13.5 2.5;l9.5 2 14 2 14 6.5";
    case Icon::eye: return "a8 11.5 7.7 207 333;a8 4.5 7.7 27 153;d8 8 2";
    case Icon::lock: return "r3 7 13 14;a8 5 3 180 360;l5 5 5 7;l11 5 11 7;d8 10.5 1.1";
    case Icon::up: return "l4.2 10 8 6.2 11.8 10";
    case Icon::down: return "l4.2 6.2 8 10 11.8 6.2";
    case Icon::right: return "l6.2 4.2 10 8 6.2 11.8";
    case Icon::check: return "l3 8.5 6.5 12 13 4.5";
    case Icon::info: return "c8 8 6.3;l8 7.2 8 11.5;d8 4.9 .9";
    case Icon::warning: return "p8 2.2 14.6 13.6 1.4 13.6;l8 6.2 8 9.8;d8 11.5 .85";
    case Icon::error: return "c8 8 6.3;l5.6 5.6 10.4 10.4;l10.4 5.6 5.6 10.4";
    case Icon::dot: return "d8 8 3.4";
    case Icon::clock: return "c8 8 6.3;l8 4.3 8 8.3 10.8 9.8";
    }
    return "";
}

/// Draws shapes from the grid into a square.
struct Pen {
    ImDrawList& list;
    ImVec2 corner;
    float unit;
    ImU32 color;

    [[nodiscard]] float width() const { return unit <= 1.5F ? 1.25F * unit : 0.4F + unit; }

    void draw(char kind, std::span<const float> n) const {
        const auto point = [&](std::size_t i) { return corner + ImVec2(n[i], n[i + 1]) * unit; };
        constexpr float degree = std::numbers::pi_v<float> / 180;
        switch (kind) {
        case 'r': return list.AddRect(point(0), point(2), color, unit, width());
        case 'b': return list.AddRectFilled(point(0), point(2), color, unit);
        case 'c': return list.AddCircle(point(0), n[2] * unit + 0.5F, color, 32, width());
        case 'd': return list.AddCircleFilled(point(0), n[2] * unit, color, 16);
        case 'e': return list.AddEllipse(point(0), point(2) - corner, color, 0, 32, width());
        case 'a': list.PathArcTo(point(0), n[2] * unit, n[3] * degree, n[4] * degree, 20); break;
        default:
            for (std::size_t i = 0; i + 1 < n.size(); i += 2) list.PathLineTo(point(i));
        }
        if (kind == 'f') return list.PathFillConvex(color);
        list.PathStroke(color, width(), kind == 'p' ? ImDrawFlags_Closed : ImDrawFlags_None);
    }
};

} // namespace

void draw_icon(ImDrawList& list, Icon icon, const ImVec2& corner, float side, std::uint32_t color) {
    // Edges fade over one pixel, and not over one point.
    const float fringe = list._FringeScale;
    list._FringeScale = 1 / ImGui::GetIO().DisplayFramebufferScale.x;

    const Pen pen = {list, corner, side / icon_size, color};
    for (const auto shape : std::views::split(shapes_of(icon), ';')) {
        std::array<float, 16> numbers = {};
        std::size_t count = 0;
        const char* const end = shape.data() + shape.size();
        for (const char* next = shape.data(); next < end && count < numbers.size(); ++count) {
            next = std::from_chars(next + 1, end, numbers[count]).ptr;
        }
        pen.draw(shape.front(), std::span(numbers).first(count));
    }
    list._FringeScale = fringe;
}

} // namespace galley::editor
