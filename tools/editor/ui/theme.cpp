#include "editor/ui/theme.h"

#include "editor/ui/gui.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

namespace galley::editor {
namespace {

constexpr float text_size = 16;

void set_colors(ImGuiStyle& style) {
    using namespace color;
    constexpr ImU32 clear = 0;
    constexpr ImU32 lit_field = IM_COL32(0x14, 0x16, 0x1B, 0xFF);
    constexpr ImU32 popup = IM_COL32(0x29, 0x2D, 0x35, 0xFF);
    constexpr std::pair<ImGuiCol, ImU32> colors[] = {
        {ImGuiCol_Text, text},
        {ImGuiCol_TextDisabled, dim},
        {ImGuiCol_WindowBg, panel},
        {ImGuiCol_ChildBg, clear},
        {ImGuiCol_PopupBg, popup},
        {ImGuiCol_Border, line},
        {ImGuiCol_BorderShadow, clear},
        {ImGuiCol_FrameBg, sunken},
        {ImGuiCol_FrameBgHovered, lit_field},
        {ImGuiCol_FrameBgActive, lit_field},
        {ImGuiCol_TitleBg, raised},
        {ImGuiCol_TitleBgActive, raised},
        {ImGuiCol_MenuBarBg, gap},
        {ImGuiCol_ScrollbarBg, clear},
        {ImGuiCol_ScrollbarGrab, hovered},
        {ImGuiCol_ScrollbarGrabHovered, faded(dim, 0.6F)},
        {ImGuiCol_ScrollbarGrabActive, dim},
        {ImGuiCol_CheckMark, accent},
        {ImGuiCol_CheckboxSelectedBg, sunken},
        {ImGuiCol_SliderGrab, faded(accent, 0.6F)},
        {ImGuiCol_SliderGrabActive, accent},
        {ImGuiCol_Button, raised},
        {ImGuiCol_ButtonHovered, hovered},
        {ImGuiCol_ButtonActive, selected},
        {ImGuiCol_Header, selected},
        {ImGuiCol_HeaderHovered, hovered},
        {ImGuiCol_HeaderActive, selected},
        {ImGuiCol_Separator, line},
        {ImGuiCol_SeparatorHovered, accent},
        {ImGuiCol_SeparatorActive, accent},
        {ImGuiCol_ResizeGrip, clear},
        {ImGuiCol_ResizeGripHovered, faded(accent, 0.6F)},
        {ImGuiCol_ResizeGripActive, accent},
        {ImGuiCol_InputTextCursor, accent},
        {ImGuiCol_Tab, clear},
        {ImGuiCol_TabHovered, hovered},
        {ImGuiCol_TabSelected, raised},
        {ImGuiCol_TabSelectedOverline, accent},
        {ImGuiCol_PlotLines, accent},
        {ImGuiCol_PlotHistogram, accent},
        {ImGuiCol_TableHeaderBg, raised},
        {ImGuiCol_TableBorderStrong, line},
        {ImGuiCol_TableBorderLight, faded(line, 0.5F)},
        {ImGuiCol_TableRowBgAlt, faded(text, 0.025F)},
        {ImGuiCol_TextLink, accent},
        {ImGuiCol_TextSelectedBg, selected},
        {ImGuiCol_TreeLines, line},
        {ImGuiCol_DragDropTarget, accent},
        {ImGuiCol_DragDropTargetBg, faded(accent, 0.08F)},
        {ImGuiCol_NavCursor, accent},
        {ImGuiCol_ModalWindowDimBg, IM_COL32(0, 0, 0, 0x88)},
    };
    for (const auto& [role, value] : colors) {
        style.Colors[role] = ImGui::ColorConvertU32ToFloat4(value);
    }
}

void set_spacing(ImGuiStyle& style) {
    style.WindowPadding = {8, 8};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {6, 4};
    style.ItemInnerSpacing = {4, 4};
    style.CellPadding = {4, 2};
    style.IndentSpacing = 16;
    style.ScrollbarSize = 11;
    style.GrabMinSize = 8;
    style.WindowRounding = style.PopupRounding = style.ScrollbarRounding = 6;
    style.FrameRounding = style.TabRounding = style.ChildRounding = 4;
    style.GrabRounding = 3;
    style.SeparatorTextBorderSize = 1;
    style.DisabledAlpha = 0.45F;
    style.FontSizeBase = text_size;
}

Result<ImFont*> load_face(const std::string& path) {
    const Result<Buffer> bytes = read_file(path);
    if (!bytes) {
        return Error{bytes.error().code, concat("the editor's fonts were not installed with it: ",
                                                bytes.error().message)};
    }
    void* const owned = ImGui::MemAlloc(bytes->size()); // the atlas frees it
    std::ranges::copy(*bytes, static_cast<std::uint8_t*>(owned));
    constexpr std::size_t least_font_size = 256;
    ImFont* const face = bytes->size() < least_font_size
                             ? nullptr
                             : ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
                                   owned, static_cast<int>(bytes->size()), text_size);
    if (!face) return Error{ErrorCode::invalid, concat(path, " is not a font")};
    return face;
}

} // namespace

Result<void> apply_theme(Gui& gui, const std::string& font_folder) {
    set_colors(ImGui::GetStyle());
    set_spacing(ImGui::GetStyle());
    GALLEY_LET(gui.faces[0], load_face(join_path(font_folder, "Inter-Regular.ttf")));
    GALLEY_LET(gui.faces[1], load_face(join_path(font_folder, "Inter-SemiBold.ttf")));
    GALLEY_LET(gui.faces[2], load_face(join_path(font_folder, "SourceCodePro-Regular.ttf")));
    return {};
}

UseFont::UseFont(Font font) {
    const auto [regular, strong, code] = Gui::current().faces;
    switch (font) {
    case Font::regular: ImGui::PushFont(regular, text_size); break;
    case Font::strong: ImGui::PushFont(strong, text_size); break;
    case Font::small: ImGui::PushFont(regular, 14); break;
    case Font::code: ImGui::PushFont(code, text_size); break;
    case Font::title: ImGui::PushFont(strong, 21); break;
    }
}

UseFont::~UseFont() {
    ImGui::PopFont();
}

} // namespace galley::editor
