#include "editor/level/panels/viewport_marks.h"

#include "editor/core/workspace.h"
#include "editor/level/instances.h"
#include "editor/level/picking.h"
#include "editor/level/transforms.h"
#include "editor/ui/widgets.h"

#include <ranges>

namespace galley::editor {
namespace {

using namespace space;

constexpr std::size_t most_icons = 300;  ///< the nearest
constexpr std::size_t most_frames = 200; ///< of those that were selected last
constexpr float icon_radius = 12;
constexpr ImU32 chosen = IM_COL32(0xFF, 0xA8, 0x38, 0xFF);
constexpr ImU32 held = IM_COL32(0xFF, 0xE5, 0x5C, 0xFF);
constexpr ImU32 shade = IM_COL32(0x10, 0x12, 0x16, 0xC0);
constexpr ImU32 axis_colors[] = {color::axis_x, color::axis_y, color::axis_z};

/// Only its corners, since a whole box would hide where it is in front and where behind.
void draw_box(const Overlay& overlay, const Matrix4& to_world, const Bounds& box) {
    const auto corner = [&](unsigned bits) {
        return map_point(to_world,
                         {(bits & 1 ? box.max : box.min)[0], (bits & 2 ? box.max : box.min)[1],
                          (bits & 4 ? box.max : box.min)[2]});
    };
    for (unsigned bits = 0; bits < 8; ++bits) {
        for (const unsigned axis : {1U, 2U, 4U}) {
            const Ray edge = {corner(bits), difference(corner(bits ^ axis), corner(bits))};
            overlay.line(edge.origin, edge.at(0.25F), chosen, 2);
            overlay.line(edge.at(0.25F), edge.at(0.5F), color::faded(chosen, 0.3F));
        }
    }
}

void draw_circle(const Overlay& overlay, Float3 middle, Float3 u, Float3 v) {
    constexpr int steps = 48;
    const auto at = [&](int step) {
        const float angle = 2 * pi * static_cast<float>(step) / steps;
        return sum(middle, sum(scaled(u, std::cos(angle)), scaled(v, std::sin(angle))));
    };
    for (int step = 0; step < steps; ++step)
        overlay.line(at(step), at(step + 1), color::faded(chosen, 0.7F));
}

/// `size` is for what has none of its own.
void draw_reach(const Overlay& overlay, const Matrix4& frame, const Light& light, float size) {
    const auto axis = [&](std::size_t index, float length) {
        return scaled(column(frame, index), length);
    };
    const Float3 middle = column(frame, 3);
    if (light.kind == LightKind::point) {
        for (std::size_t i = 0; i < 3 && light.range > 0; ++i)
            draw_circle(overlay, middle, axis(i, light.range), axis((i + 1) % 3, light.range));
        return;
    }
    const bool is_spot = light.kind == LightKind::spot;
    const float reach = is_spot && light.range > 0 ? light.range : size;
    const float radius = is_spot ? reach * std::sin(radians(light.outer_angle)) : size / 6;
    const Float3 ahead = axis(2, is_spot ? -reach * std::cos(radians(light.outer_angle)) : -reach);
    draw_circle(overlay, is_spot ? sum(middle, ahead) : middle, axis(0, radius), axis(1, radius));
    for (const Float3& out : {axis(0, radius), axis(0, -radius), axis(1, radius), axis(1, -radius)})
        overlay.line(is_spot ? middle : sum(middle, out), sum(sum(middle, ahead), out),
                     color::faded(chosen, 0.7F));
}

void draw_frustum(const Overlay& overlay, const Matrix4& frame, const Camera& camera, float size) {
    const Sight seen = {frame, camera, overlay.sight.size};
    const auto [width, height] = seen.size;
    const Ray rays[] = {seen.ray_through({0, 0}), seen.ray_through({width, 0}),
                        seen.ray_through({width, height}), seen.ray_through({0, height})};
    for (std::size_t i = 0; i < 4; ++i) {
        overlay.line(rays[i].origin, rays[i].at(size), chosen);
        overlay.line(rays[i].at(size), rays[(i + 1) % 4].at(size), chosen);
    }
}

void draw_tip(ImDrawList& list, GizmoTool tool, ImVec2 from, ImVec2 to, ImU32 tint) {
    if (tool == GizmoTool::scale)
        return list.AddRectFilled(to - ImVec2(5, 5), to + ImVec2(5, 5), tint, 1);
    const ImVec2 along = (to - from) / std::max(std::hypot(to.x - from.x, to.y - from.y), 1.0F);
    const ImVec2 across = ImVec2(-along.y, along.x) * 5.5F;
    list.AddTriangleFilled(to + along * 6, to - along * 9 + across, to - along * 9 - across, tint);
}

} // namespace

void Overlay::line(Float3 from, Float3 to, ImU32 tint, float width) const {
    if (const auto ends = sight.line_of(from, to))
        list.AddLine(on_screen((*ends)[0]), on_screen((*ends)[1]), tint, width);
}

void ViewportMarks::update(const LevelDocument& level, const WorldMatrices& matrices,
                           const Sight& sight, bool is_stale) {
    const std::uint64_t revision = level.selection().revision();
    if (is_stale) list_markers(level.world(), matrices);
    if (std::exchange(sight_, sight) != sight || is_stale) list_seen(sight);
    if (std::exchange(selection_revision_, revision) != revision || is_stale)
        list_frames(level, matrices);
}

void ViewportMarks::list_markers(const World& world, const WorldMatrices& matrices) {
    markers_.clear();
    const auto add = [&](Entity entity, Icon icon) {
        if (world.is_active_in_hierarchy(entity))
            markers_.push_back({entity, icon, column(matrices[entity], 3)});
    };
    world.each<Light>([&](Entity entity, const Light&) { add(entity, Icon::light); });
    world.each<Camera>([&](Entity entity, const Camera&) { add(entity, Icon::camera); });
}

void ViewportMarks::list_seen(const Sight& sight) {
    seen_.clear();
    for (const Marker& marker : markers_) {
        const std::optional<Float2> point = sight.point_of(marker.place);
        if (point && (*point)[0] >= 0 && (*point)[0] <= sight.size[0] && (*point)[1] >= 0 &&
            (*point)[1] <= sight.size[1])
            seen_.push_back({marker.entity, marker.icon, marker.place, *point});
    }
    const std::size_t count = std::min(seen_.size(), most_icons);
    std::ranges::partial_sort(seen_, seen_.begin() + static_cast<std::ptrdiff_t>(count), {},
                              [&](const Marker& marker) { return sight.depth_of(marker.place); });
    seen_.resize(count);
}

void ViewportMarks::list_frames(const LevelDocument& level, const WorldMatrices& matrices) {
    frames_.clear();
    const std::span<const Entity> all = level.selection().all();
    for (const Entity entity : all.last(std::min(all.size(), most_frames))) {
        const Matrix4 frame = rigid_part(matrices[entity]);
        frames_.push_back({entity, frame,
                           bounds_of(level.workspace().assets(), level.world(), matrices, entity,
                                     inverse(frame))});
    }
}

void ViewportMarks::draw(const Overlay& overlay, const LevelDocument& level) const {
    const World& world = level.world();
    for (const auto& [entity, to_world, box] : frames_) {
        const Float3 middle = column(to_world, 3);
        const float size = 130 * overlay.sight.metres_per_point(middle);
        if (box) draw_box(overlay, to_world, *box);
        if (const auto* light = world.find<Light>(entity))
            draw_reach(overlay, to_world, *light, size);
        if (const auto* camera = world.find<Camera>(entity))
            draw_frustum(overlay, to_world, *camera, size);
        const std::optional<Float2> point = overlay.sight.point_of(middle);
        if (point && !box && !is_folder(world, entity))
            overlay.list.AddCircleFilled(overlay.on_screen(*point), 4, chosen);
    }
    for (const Marker& marker : std::views::reverse(seen_)) {
        const ImVec2 middle =
            overlay.on_screen({std::round(marker.point[0]), std::round(marker.point[1])});
        const ImVec2 half = ImVec2(icon_size, icon_size) / 2;
        const bool is_selected = level.selection().contains(marker.entity);
        overlay.list.AddCircleFilled(middle, icon_radius, shade);
        draw_icon(overlay.list, marker.icon, middle - half, icon_size,
                  is_selected ? chosen : color::text);
        name_area("marker", world.name(marker.entity), middle - half, middle + half);
    }
}

Entity ViewportMarks::icon_at(Float2 point) const {
    const auto found = std::ranges::find_if(seen_, [&](const Marker& marker) {
        return std::hypot(marker.point[0] - point[0], marker.point[1] - point[1]) <= icon_radius;
    });
    return found == seen_.end() ? Entity() : found->entity;
}

void draw_gizmo(const Overlay& overlay, const Gizmo& gizmo, std::optional<GizmoHandle> lit) {
    ImDrawList& list = overlay.list;
    for (const auto& [handle, kind, points] : gizmo.shapes(overlay.sight)) {
        const ImU32 own = handle == GizmoHandle::center
                              ? color::text
                              : axis_colors[static_cast<std::size_t>(handle) % 3];
        const ImU32 tint = handle == lit ? held : own;
        std::vector<ImVec2> corners;
        corners.reserve(points.size());
        for (const Float2& point : points) corners.push_back(overlay.on_screen(point));
        const auto count = static_cast<int>(corners.size());

        ImVec2 grip = (corners[0] + corners[2 % corners.size()]) / 2;
        if (kind == GizmoShape::Kind::patch) {
            list.AddConvexPolyFilled(corners.data(), count,
                                     color::faded(tint, handle == lit ? 0.6F : 0.3F));
            list.AddPolyline(corners.data(), count, tint, 1.5F, ImDrawFlags_Closed);
        } else {
            list.AddPolyline(corners.data(), count, color::faded(shade, 0.35F), 5.0F);
            list.AddPolyline(corners.data(), count, tint, 2.5F);
            grip = corners[corners.size() / 2];
        }
        if (kind == GizmoShape::Kind::line)
            draw_tip(list, gizmo.tool, corners[0], corners[1], tint);
        name_area("gizmo", name_of(handle), grip - ImVec2(2, 2), grip + ImVec2(2, 2));
    }
}

void draw_compass(const Overlay& overlay) {
    const ImVec2 middle = overlay.on_screen({38, overlay.sight.size[1] - 38});
    const Matrix4 to_camera = inverse(overlay.sight.to_world);
    std::size_t order[] = {0, 1, 2};
    std::ranges::sort(order, {}, [&](std::size_t index) { return column(to_camera, index)[2]; });
    const UseFont font(Font::small);
    for (const std::size_t index : order) {
        const Float3 axis = column(to_camera, index);
        const ImVec2 end = middle + ImVec2(axis[0], -axis[1]) * 24;
        const std::string_view letter = std::string_view("XYZ").substr(index, 1);
        overlay.list.AddLine(middle, end, axis_colors[index], 2);
        overlay.list.AddCircleFilled(end, 7.5F, axis_colors[index]);
        draw_text(overlay.list, end - ImVec2(width_of(letter), ImGui::GetFontSize()) / 2, 20,
                  letter, color::gap);
    }
}

void draw_notice(ImDrawList& list, ImVec2 place, ImVec2 anchor, std::string_view text, ImU32 tint) {
    const ImVec2 margin = {8, 4}, size = ImVec2(width_of(text), ImGui::GetFontSize()) + margin * 2;
    const ImVec2 corner = {std::round(place.x - size.x * anchor.x),
                           std::round(place.y - size.y * anchor.y)};
    list.AddRectFilled(corner, corner + size, shade, 4);
    draw_text(list, corner + margin, size.x, text, tint);
}

} // namespace galley::editor
