// One level or prefab in three dimensions: the camera, clicks, the gizmo's drags, and drops.

#include "editor/core/workspace.h"
#include "editor/level/instances.h"
#include "editor/level/panels/level_actions.h"
#include "editor/level/panels/level_picture.h"
#include "editor/level/panels/viewport_marks.h"
#include "editor/level/panels/viewport_toolbar.h"
#include "editor/level/picking.h"
#include "editor/level/transforms.h"
#include "editor/ui/drags.h"
#include "editor/ui/pictures.h"
#include "editor/ui/widgets.h"
#include "os/path.h"
#include "view/orbit_camera.h"

#include <galley/core/text.h>

#include <format>

namespace galley::editor {
namespace {

using namespace space;

bool has_dragged(ImGuiMouseButton button) {
    constexpr float slack = 4;
    return ImGui::GetIO().MouseDragMaxDistanceSqr[button] > slack * slack;
}

float key_axis(ImGuiKey less, ImGuiKey more) {
    return (ImGui::IsKeyDown(more) ? 1.0F : 0.0F) - (ImGui::IsKeyDown(less) ? 1.0F : 0.0F);
}

bool is_material(const AssetItem& asset) {
    return asset.type == MaterialInstance::type().code;
}

std::string amount_of(GizmoTool tool, const GizmoChange& change) {
    if (tool == GizmoTool::rotate) return std::format("{:.1f}°", change.degrees);
    const auto [x, y, z] = tool == GizmoTool::move ? change.offset : change.factors;
    return std::format("{:.2f}   {:.2f}   {:.2f}", x, y, z);
}

class ViewportPanel final : public Panel {
public:
    ViewportPanel(LevelBench& bench, std::string id, std::shared_ptr<ShownLevel> shown)
        : Panel({std::move(id), Place::center, shown->document->uri(), false}), bench_(bench),
          shown_(std::move(shown)), picture_(bench.renderer) {}

    ~ViewportPanel() override { static_cast<void>(level_.stop()); }

    [[nodiscard]] Tab tab() const override {
        return {std::string(name_of_file(level_.uri())),
                level_.kind() == SceneKind::level ? Icon::level : Icon::prefab, level_.is_dirty(),
                level_.uri()};
    }

    void draw(Ui& ui) override;
    [[nodiscard]] Document* document() override { return &level_; }
    [[nodiscard]] bool can(EditVerb verb) const override {
        return !drag_ && can_perform(verb, *shown_);
    }
    void perform(EditVerb verb, Ui& ui) override { perform_on(verb, ui, *shown_); }

private:
    [[nodiscard]] Sight own_sight() const;
    [[nodiscard]] Float2 pointer() const;
    [[nodiscard]] std::optional<Gizmo> gizmo() const;
    [[nodiscard]] std::optional<Pick> pick_at(Float2 point) const;
    [[nodiscard]] Float3 place_at(Float2 point) const;

    void refresh(Ui& ui);
    void take_input(Ui& ui);
    void navigate(Ui& ui);
    void fly(Ui& ui);
    void focus(std::span<const Entity> entities);
    void drag_gizmo(Ui& ui);
    void click(bool adds);
    void take_drops(Ui& ui);
    void draw_picture(Ui& ui, const Sight& sight, bool with_grid);
    void draw_overlay(bool is_hovered);
    void draw_play_frame(bool lacks_camera) const;
    void draw_menu(Ui& ui);

    LevelBench& bench_;
    std::shared_ptr<ShownLevel> shown_;
    LevelDocument& level_ = *shown_->document;
    LevelPicture picture_;
    ViewportMarks marks_;
    bool are_marks_stale_ = true;
    view::OrbitCamera camera_ = {.distance = 12, .pitch = 25, .field_of_view = 50};
    bool is_settling_ = true; ///< the first view, until all has loaded or the user moves it
    ImVec2 corner_, size_;
    int last_frame_ = 0;

    std::optional<GizmoDrag> drag_;
    std::uint64_t drag_hierarchy_ = 0; ///< its revision when the drag began
    bool holds_gizmo_ = false;         ///< from the press on; a cancelled drag is still no click
    Float3 menu_place_ = {};
};

Sight ViewportPanel::own_sight() const {
    const render::View view = camera_.view();
    return {view.to_world, view.camera, {size_.x, size_.y}};
}

Float2 ViewportPanel::pointer() const {
    const ImVec2 point = ImGui::GetMousePos() - corner_;
    return {point.x, point.y};
}

/// A folder has no place of its own, so it sits on the first object inside.
std::optional<Gizmo> ViewportPanel::gizmo() const {
    const World& world = level_.world();
    Entity holder = level_.selection().lead();
    while (is_folder(world, holder)) holder = world.first_child(holder);
    if (!world.contains(holder)) return {};
    return Gizmo::on(world, holder, bench_.tools.tool, bench_.tools.space);
}

std::optional<Pick> ViewportPanel::pick_at(Float2 point) const {
    return pick(bench_.workspace.assets(), level_.world(), picture_.matrices(),
                own_sight().ray_through(point));
}

/// On what is there, or else on the ground, unless that is near the horizon.
Float3 ViewportPanel::place_at(Float2 point) const {
    const Ray ray = own_sight().ray_through(point);
    const std::optional<float> ground = ray.distance_to_plane({}, {0, 1, 0});
    const std::optional<Pick> hit = pick_at(point);
    const bool is_on_ground = !hit && ground && *ground < 10 * camera_.distance;
    Float3 place = ray.at(hit ? hit->distance : is_on_ground ? *ground : camera_.distance);
    if (is_on_ground) place[1] = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const float step = bench_.tools.snaps && i != 1 ? bench_.tools.steps.metres : 0.001F;
        place[i] = std::round(place[i] / step) * step;
    }
    return place;
}

void ViewportPanel::draw(Ui& ui) {
    const bool has_come_up = std::exchange(last_frame_, ImGui::GetFrameCount()) + 1 != last_frame_;
    if (has_come_up || ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows))
        bench_.front = shown_;
    draw_viewport_toolbar(ui, bench_.tools, *shown_);

    const ImVec2 room = ImGui::GetContentRegionAvail();
    corner_ = ImGui::GetCursorScreenPos();
    size_ = {std::max(std::floor(room.x), 1.0F), std::max(std::floor(room.y), 1.0F)};
    ImGui::InvisibleButton("view", size_,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    name_widget("viewport", "view");
    const bool is_hovered = ImGui::IsItemHovered();

    const bool plays = level_.play() && level_.play()->mode == PlayMode::play;
    const std::optional<render::View> game =
        plays ? render::main_view(level_.world()) : std::nullopt;
    refresh(ui);
    if (!game) take_input(ui);
    refresh(ui);

    ImGui::PushClipRect(corner_, corner_ + size_, true);
    const Sight sight =
        game ? Sight{rigid_part(game->to_world), game->camera, {size_.x, size_.y}} : own_sight();
    draw_picture(ui, sight, bench_.tools.shows_grid && !plays);
    if (!game) draw_overlay(is_hovered);
    if (level_.play()) draw_play_frame(plays && !game);
    if (const Error* hindrance = level_.hindrance()) {
        draw_notice(*ImGui::GetWindowDrawList(), corner_ + size_ / 2, {0.5F, 0.5F},
                    concat("The file has changed, and ", hindrance->message), color::warning);
    }
    ImGui::PopClipRect();
    draw_menu(ui);
    tell_state("viewport/pictures", concat(picture_.count()));
}

void ViewportPanel::refresh(Ui& ui) {
    if (!picture_.update(ui, level_, bench_.tools.has_work_light)) return;
    are_marks_stale_ = true;
    if (!is_settling_) return;
    const std::optional<render::View> game = render::main_view(level_.world());
    if (game && level_.kind() == SceneKind::level) {
        const float field_of_view = camera_.field_of_view;
        camera_ = view::OrbitCamera::like(*game, center(picture_.bounds().value_or(Bounds())));
        camera_.field_of_view = field_of_view;
    } else {
        focus({});
    }
    is_settling_ = bench_.renderer.is_loading();
}

void ViewportPanel::take_input(Ui& ui) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemActivated() && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
        const std::optional<Gizmo> shown = io.KeyAlt ? std::nullopt : gizmo();
        const auto handle = shown ? shown->handle_at(own_sight(), pointer()) : std::nullopt;
        holds_gizmo_ = handle.has_value();
        if (handle) {
            drag_.emplace(*shown, *handle, own_sight(), pointer(), level_.world(),
                          movable_among(level_.world(), level_.selection().all()));
            drag_hierarchy_ = level_.hierarchy_revision();
            level_.history().begin_gesture();
        }
    }
    if (drag_) return drag_gizmo(ui);

    const auto is_click = [](ImGuiMouseButton button) {
        return ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(button) && !has_dragged(button);
    };
    if (is_click(ImGuiMouseButton_Left) && !holds_gizmo_) click(io.KeyCtrl || io.KeyShift);
    if (is_click(ImGuiMouseButton_Right) &&
        io.MouseDownDurationPrev[ImGuiMouseButton_Right] < 0.4F) {
        menu_place_ = place_at(pointer());
        ImGui::OpenPopup("menu");
    }
    navigate(ui);
    if (!ImGui::IsItemActive()) listen_for_tools(bench_.tools);
    if (shortcut(ImGuiKey_Escape) && !ImGui::IsItemActive()) level_.selection().clear();
    if (std::exchange(shown_->wants_focus, false) || shortcut(ImGuiKey_F))
        focus(level_.selection().all());
    take_drops(ui);
    for (std::size_t i = 0; i < 3; ++i) shown_->spot[i] = std::round(camera_.target[i] * 10) / 10;
}

void ViewportPanel::navigate(Ui& ui) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        camera_.zoom(io.MouseWheel);
        is_settling_ = false;
    }
    if (!ImGui::IsItemActive()) return;
    is_settling_ = false;
    const ImVec2 moved = ImGui::IsItemActivated() ? ImVec2() : io.MouseDelta / size_.y;
    const bool drags_left = ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
                            has_dragged(ImGuiMouseButton_Left) && !holds_gizmo_;
    if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || (drags_left && io.KeyShift))
        return camera_.pan(moved.x, moved.y);
    if (drags_left) return camera_.turn(moved.x, moved.y);
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Right)) return;

    // The eye stays, and what it circles goes round it.
    const Float3 eye = column(own_sight().to_world, 3);
    if (has_dragged(ImGuiMouseButton_Right) && moved != ImVec2()) {
        camera_.turn(moved.x / 2, moved.y / 2);
        camera_.target = difference(eye, scaled(column(own_sight().to_world, 2), camera_.distance));
    }
    fly(ui);
}

void ViewportPanel::fly(Ui& ui) {
    const ImGuiIO& io = ImGui::GetIO();
    const Float3 level = {key_axis(ImGuiKey_A, ImGuiKey_D), 0, key_axis(ImGuiKey_W, ImGuiKey_S)};
    const Float3 way =
        sum(map_direction(own_sight().to_world, level), {0, key_axis(ImGuiKey_Q, ImGuiKey_E), 0});
    if (way == Float3()) return;
    const float speed = std::max(camera_.distance, 1.0F) * (io.KeyShift ? 3.0F : 0.8F);
    camera_.target = sum(camera_.target, scaled(unit(way), speed * std::min(io.DeltaTime, 0.1F)));
    ui.redraw();
}

/// With none, on all.
void ViewportPanel::focus(std::span<const Entity> entities) {
    std::optional<Bounds> all = entities.empty() ? picture_.bounds() : std::nullopt;
    for (const Entity entity : outermost(level_.world(), entities)) {
        const Float3 at = column(picture_.matrices()[entity], 3);
        const Bounds one =
            bounds_of(bench_.workspace.assets(), level_.world(), picture_.matrices(), entity)
                .value_or(Bounds{difference(at, {1, 1, 1}), sum(at, {1, 1, 1})});
        all = all ? joined(*all, one) : one;
    }
    if (!all) return;
    is_settling_ = false;
    camera_.frame(*all, size_.x / size_.y);
    camera_.zoom(-3); // to see what it stands among
}

void ViewportPanel::drag_gizmo(Ui& ui) {
    const bool is_stale =
        level_.hierarchy_revision() != drag_hierarchy_ || !level_.history().is_in_gesture();
    if (ImGui::IsKeyPressed(ImGuiKey_Escape) || ImGui::IsMouseClicked(ImGuiMouseButton_Right)) {
        level_.history().cancel_gesture();
        return drag_.reset();
    }
    if (!is_stale && has_dragged(ImGuiMouseButton_Left)) {
        const ViewportTools& tools = bench_.tools;
        drag_->move_to(pointer(),
                       tools.snaps != ImGui::GetIO().KeyCtrl ? tools.steps : SnapSteps());
        constexpr std::string_view verbs[] = {"", "Move", "Rotate", "Scale"};
        ui.check(
            set_transforms(level_, verbs[static_cast<std::size_t>(tools.tool)], drag_->placed()));
    }
    if (ImGui::IsItemActive() && !is_stale) return;
    holds_gizmo_ = has_dragged(ImGuiMouseButton_Left);
    level_.history().end_gesture();
    drag_.reset();
    // A click that moves nothing is meant for what lies behind the handle.
    if (!holds_gizmo_ && !is_stale) click(ImGui::GetIO().KeyCtrl || ImGui::GetIO().KeyShift);
}

void ViewportPanel::click(bool adds) {
    EntitySelection& selection = level_.selection();
    Entity hit = marks_.icon_at(pointer());
    if (!hit) {
        hit = pick_at(pointer()).value_or(Pick()).entity;
        hit = clicked_object(level_.world(), hit, adds ? Entity() : selection.lead());
    }
    if (!adds) return selection.set(hit);
    if (hit) selection.toggle(hit);
}

void ViewportPanel::take_drops(Ui& ui) {
    const std::vector<AssetItem> assets =
        dropped_assets([](auto& asset) { return can_be_placed(asset) || is_material(asset); });
    if (assets.empty()) return;
    ui.show(traits().id);
    if (!is_material(assets[0]))
        return place_assets(ui, level_, assets, {.position = place_at(pointer())});
    const std::optional<Pick> hit = pick_at(pointer());
    if (!hit) return ui.say("Drop a material on a mesh");
    const bool is_node = level_.world().find<MeshNode>(hit->entity) != nullptr;
    ui.check(set_field(level_, {&hit->entity, 1}, is_node ? "MeshNode" : "Mesh", "material",
                       assets[0].source));
}

void ViewportPanel::draw_picture(Ui& ui, const Sight& sight, bool with_grid) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Result<const rhi::Image*> image = picture_.draw(ui, level_, sight, with_grid);
    list.AddRectFilled(corner_, corner_ + size_, color::sunken);
    if (!image)
        return draw_notice(list, corner_ + size_ / 2, {0.5F, 0.5F}, image.error().message,
                           color::error);
    list.AddImage(picture(**image), corner_, corner_ + size_);
}

void ViewportPanel::draw_overlay(bool is_hovered) {
    const Sight sight = own_sight();
    const Overlay overlay = {*ImGui::GetWindowDrawList(), corner_, sight};
    marks_.update(level_, picture_.matrices(), sight, std::exchange(are_marks_stale_, false));
    marks_.draw(overlay, level_);
    draw_compass(overlay);
    const std::optional<Gizmo> shown = gizmo();
    if (!shown) return;
    const bool may_light = is_hovered && !ImGui::IsAnyMouseDown();
    draw_gizmo(overlay, *shown,
               drag_       ? drag_->handle()
               : may_light ? shown->handle_at(sight, pointer())
                           : std::nullopt);
    if (drag_ && has_dragged(ImGuiMouseButton_Left)) {
        draw_notice(overlay.list, ImGui::GetMousePos() + ImVec2(16, -12), {0, 1},
                    amount_of(shown->tool, drag_->change()), color::text);
    }
}

void ViewportPanel::draw_play_frame(bool lacks_camera) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const PlaySession& play = *level_.play();
    const ImU32 tint = play.is_paused ? color::warning : color::good;
    const std::string_view doing = play.is_paused                ? "Paused"
                                   : play.mode == PlayMode::play ? "Playing"
                                                                 : "Simulating";
    list.AddRect(corner_ + ImVec2(1, 1), corner_ + size_ - ImVec2(1, 1), tint, 0, 2.0F);
    draw_notice(list, corner_ + ImVec2(size_.x / 2, 10), {0.5F, 0},
                std::format("{} at {:.1f} s. Stop takes all changes back.", doing, play.seconds()),
                tint);
    if (lacks_camera) {
        draw_notice(list, corner_ + ImVec2(size_.x / 2, size_.y - 10), {0.5F, 1},
                    "The game would have no camera, so this is the editor's", color::warning);
    }
}

void ViewportPanel::draw_menu(Ui& ui) {
    if (!ImGui::BeginPopup("menu")) return;
    selection_items(ui, shown_);
    ImGui::Separator();
    creation_items(ui, *shown_, {.position = menu_place_});
    ImGui::EndPopup();
}

} // namespace

std::unique_ptr<Panel> make_viewport_panel(LevelBench& bench, std::string id,
                                           std::shared_ptr<ShownLevel> shown) {
    return std::make_unique<ViewportPanel>(bench, std::move(id), std::move(shown));
}

} // namespace galley::editor
