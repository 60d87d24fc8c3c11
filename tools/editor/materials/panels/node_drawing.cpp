#include "editor/materials/panels/node_drawing.h"

#include "editor/content/panels/controls.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley/data/type.h>
#include <galley/formats/texture.h>

#include <algorithm>
#include <cmath>

namespace galley::editor {
namespace {

using Kind = NodeField::Kind;

constexpr float margin = 10;
constexpr float rounding = 5;

ImU32 tint_of_category(std::string_view category) {
    constexpr std::pair<std::string_view, ImU32> tints[] = {
        {"Output", IM_COL32(0x7A, 0x45, 0x3E, 0xFF)},
        {"Inputs", IM_COL32(0x36, 0x68, 0x4D, 0xFF)},
        {"Textures", IM_COL32(0x80, 0x5E, 0x2E, 0xFF)},
        {"Coordinates", IM_COL32(0x2F, 0x66, 0x6C, 0xFF)},
        {"Arithmetic", IM_COL32(0x38, 0x55, 0x7D, 0xFF)},
        {"Interpolation", IM_COL32(0x4A, 0x4E, 0x85, 0xFF)},
        {"Vectors", IM_COL32(0x62, 0x47, 0x7D, 0xFF)}};
    for (const auto& [name, tint] : tints) {
        if (name == category) return tint;
    }
    return color::hovered;
}

const TypeInfo& type_of_field(const NodeField& field) {
    if (field.kind == Kind::boolean) return type_of<bool>();
    if (field.kind == Kind::texture) return type_of<AssetRef<TextureView>>();
    if (field.kind == Kind::text) return type_of<std::string>();
    switch (field.value.items().size()) {
    case 2: return type_of<std::array<float, 2>>();
    case 3: return type_of<std::array<float, 3>>();
    case 4: return type_of<std::array<float, 4>>();
    default: return type_of<float>();
    }
}

std::string text_of_value(const DataNode& value) {
    if (const auto text = value.as_string()) return std::string(name_of_file(*text));
    if (const auto truth = value.as_boolean()) return *truth ? "yes" : "no";
    if (const auto number = value.as_number()) return concat(std::round(*number * 100) / 100);
    std::string text;
    for (const DataNode& item : value.items())
        text += concat(text.empty() ? "" : "  ", text_of_value(item));
    return text;
}

std::optional<ValueEdit> edit_field(Ui& ui, const std::string& group, const NodeRow& row) {
    const NodeField& field = row.field;
    if (field.kind == Kind::word) {
        const auto chosen = choose(ui, group, row.name, field.value.as_string().value_or(""),
                                   [&] { return field.words; });
        return chosen ? std::optional(ValueEdit{field.words[*chosen]}) : std::nullopt;
    }
    // The widget of a colour is chosen by its name.
    return edit_value(ui,
                      {.name = field.kind == Kind::color ? "color" : "value",
                       .type = &type_of_field(field),
                       .range = field.range},
                      field.value, {.name = concat(group, '/', row.name)});
}

void draw_pin(const PlacedNode& placed, std::string_view name, ImVec2 middle, PinType type,
              bool is_wired) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float radius = std::max(4.5F * placed.zoom, 2.0F);
    list.AddCircleFilled(middle, radius, tint_of(type));
    if (!is_wired) list.AddCircleFilled(middle, radius * 0.6F, color::sunken);
    name_area(concat("pin/", placed.node.id), name, middle - ImVec2(2, 2), middle + ImVec2(2, 2));
}

/// `x` and `y` are on the node: the text's left end, or with `is_at_right` its right, and its
/// middle.
void draw_label(const PlacedNode& placed, float x, float y, float width, std::string_view text,
                ImU32 tint, bool is_at_right = false) {
    width = std::min(width * placed.zoom, width_of(text));
    const ImVec2 corner =
        placed.at(x, y) - ImVec2(is_at_right ? width : 0, ImGui::GetFontSize() / 2);
    draw_text(*ImGui::GetWindowDrawList(), {std::floor(corner.x), std::floor(corner.y)}, width,
              text, tint);
}

void draw_frame(const PlacedNode& placed, const NodeLook& look) {
    const DiagramNode& node = placed.node;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 min = placed.corner;
    const ImVec2 max = placed.far_corner();
    const float round = rounding * placed.zoom;
    list.AddRectFilled(min + ImVec2(0, 2), max + ImVec2(1, 3), color::faded(color::gap, 0.7F),
                       round);
    list.AddRectFilled(min, max, color::raised, round);
    list.AddRectFilled(min, placed.at(node_width, node_title_height),
                       color::faded(tint_of_category(node.category), node.is_live ? 1.0F : 0.4F),
                       round, node.height() > node_title_height ? ImDrawFlags_RoundCornersTop : 0);
    name_area("node", node.id, min, placed.at(node_width, node_title_height));

    float room = node_width - 2 * margin - 2;
    Severity worst = Severity::warning;
    for (const GraphProblem* problem : look.problems) worst = std::max(worst, problem->severity);
    if (!look.problems.empty()) {
        room -= icon_size + 4;
        draw_icon(list, worst == Severity::error ? Icon::error : Icon::warning,
                  placed.at(margin + room + 2, 5), icon_size * placed.zoom, tint_of(worst));
    }
    draw_label(placed, margin, node_title_height / 2, room, node.title, color::text);
    const float rest = room - width_of(node.title) / placed.zoom - 8;
    if (node.id != node.title && !node.id.ends_with(' ' + node.title))
        draw_label(placed, margin + room, node_title_height / 2, rest, node.id,
                   color::faded(color::text, 0.6F), true);

    const bool has_failed = !look.problems.empty() && worst == Severity::error;
    if (has_failed)
        list.AddRect(min - ImVec2(1, 1), max + ImVec2(1, 1), color::error, round + 1, 2.0F);
    const ImVec2 gap = has_failed ? ImVec2(4, 4) : ImVec2(1, 1);
    if (look.is_selected) list.AddRect(min - gap, max + gap, color::accent, round + gap.x, 2.0F);
}

std::optional<ValueEdit> draw_row(Ui& ui, const PlacedNode& placed, std::size_t index,
                                  const NodeLook& look) {
    const NodeRow& row = placed.node.rows[index];
    const float middle = placed.node.row_top(index) + node_row_height / 2;
    const bool has_value = !row.wire && row.field.kind != Kind::none;
    const bool is_wide = row.field.kind == Kind::text || row.field.kind == Kind::word ||
                         row.field.kind == Kind::texture ||
                         (row.field.kind == Kind::numbers && row.field.value.is_array());
    const float narrowest = is_wide ? 112 : 42;
    const float label_width = std::min(width_of(row.name) / placed.zoom,
                                       node_width - 2 * margin - (has_value ? narrowest : 0));
    const bool is_at_fault = std::ranges::count(look.problems, row.name, &GraphProblem::pin) > 0;
    const bool is_given = row.wire || row.field.is_written;
    draw_label(placed, margin, middle, label_width, row.name,
               is_at_fault ? color::error
               : is_given  ? color::text
                           : color::dim);
    if (row.pin) draw_pin(placed, row.name, placed.input(index), *row.pin, row.wire.has_value());

    const float left =
        std::max(margin + label_width + 6, is_wide ? 62.0F : node_width - margin - 72);
    const float width = node_width - left - 6;
    if (!row.wire && (!has_value || !look.has_widgets)) {
        const float start = margin + label_width + 6;
        draw_label(placed, node_width - margin, middle, node_width - margin - start,
                   has_value ? text_of_value(row.field.value) : row.hint, color::dim, true);
    }
    if (!has_value || !look.has_widgets) return std::nullopt;

    ImGui::SetCursorScreenPos(placed.at(left, middle) -
                              ImVec2(0, std::floor(ImGui::GetFrameHeight() / 2)));
    ImGui::PushID(static_cast<int>(index));
    ImGui::BeginDisabled(look.is_read_only);
    ImGui::SetNextItemWidth(width * placed.zoom);
    std::optional<ValueEdit> edit = edit_field(ui, concat("field/", placed.node.id), row);
    ImGui::EndDisabled();
    ImGui::PopID();
    return edit;
}

} // namespace

UseZoom::UseZoom(float zoom) {
    ImGui::PushFont(nullptr, ImGui::GetStyle().FontSizeBase * zoom);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(5, 3) * zoom);
}

UseZoom::~UseZoom() {
    ImGui::PopStyleVar();
    ImGui::PopFont();
}

std::optional<FieldChange> draw_node(Ui& ui, const PlacedNode& placed, const NodeLook& look) {
    const DiagramNode& node = placed.node;
    draw_frame(placed, look);
    for (std::size_t index = 0; index < node.outputs.size(); ++index) {
        const auto& [name, type] = node.outputs[index];
        if (node.outputs.size() > 1)
            draw_label(placed, node_width - margin, node.output_middle(index), node_width / 2, name,
                       color::text, true);
        draw_pin(placed, '>' + name, placed.output(index), type, true);
    }
    std::optional<FieldChange> change;
    ImGui::PushID(static_cast<int>(checksum(bytes_of(node.id))));
    for (std::size_t index = 0; index < node.rows.size(); ++index) {
        if (auto edit = draw_row(ui, placed, index, look))
            change = {node.rows[index].field, *std::move(edit)};
    }
    ImGui::PopID();
    return change;
}

void draw_wire(ImVec2 from, ImVec2 to, ImU32 tint, float zoom) {
    const ImVec2 lead = {std::max(std::abs(to.x - from.x) / 2, 30 * zoom), 0};
    ImGui::GetWindowDrawList()->AddBezierCubic(from, from + lead, to - lead, to, tint,
                                               std::max(2 * zoom, 1.2F));
}

void draw_grid(const CanvasView& view, ImVec2 min, ImVec2 max) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(min, max, color::sunken);
    const float pitch = (view.zoom < 0.5F ? 128 : 32) * view.zoom;
    const ImU32 tint = color::faded(color::panel, 0.8F);
    for (const std::size_t axis : {0U, 1U}) {
        const float first = min[axis] + std::fmod(view.origin[axis] - min[axis], pitch);
        const auto count = static_cast<int>((max[axis] - first) / pitch);
        for (int line = 0; line <= count; ++line) {
            ImVec2 from = min;
            ImVec2 to = max;
            from[axis] = std::floor(first + static_cast<float>(line) * pitch);
            to[axis] = from[axis] + 1;
            list.AddRectFilled(from, to, tint);
        }
    }
}

ImU32 tint_of(PinType type) {
    switch (type) {
    case PinType::float1: return IM_COL32(0xB4, 0xBC, 0xC8, 0xFF);
    case PinType::float2: return IM_COL32(0x7C, 0xD0, 0x9A, 0xFF);
    case PinType::float3: return IM_COL32(0xE6, 0xCD, 0x55, 0xFF);
    case PinType::float4: return IM_COL32(0xE0, 0x8F, 0xD0, 0xFF);
    default: return IM_COL32(0x6E, 0x76, 0x84, 0xFF);
    }
}

} // namespace galley::editor
