#include "editor/ui/window_glue.h"

#include <imgui_internal.h>

namespace galley::editor {
namespace {

using platform::Key;

ImGuiKey key_of(Key key) {
    const auto along = [&](Key first, ImGuiKey theirs) {
        return static_cast<ImGuiKey>(theirs + static_cast<int>(key) - static_cast<int>(first));
    };
    if (key >= Key::a && key <= Key::z) return along(Key::a, ImGuiKey_A);
    if (key >= Key::digit0 && key <= Key::digit9) return along(Key::digit0, ImGuiKey_0);
    if (key >= Key::f1 && key <= Key::f12) return along(Key::f1, ImGuiKey_F1);
    switch (key) {
    case Key::escape: return ImGuiKey_Escape;
    case Key::enter: return ImGuiKey_Enter;
    case Key::tab: return ImGuiKey_Tab;
    case Key::space: return ImGuiKey_Space;
    case Key::backspace: return ImGuiKey_Backspace;
    case Key::insert: return ImGuiKey_Insert;
    case Key::del: return ImGuiKey_Delete;
    case Key::left: return ImGuiKey_LeftArrow;
    case Key::right: return ImGuiKey_RightArrow;
    case Key::up: return ImGuiKey_UpArrow;
    case Key::down: return ImGuiKey_DownArrow;
    case Key::page_up: return ImGuiKey_PageUp;
    case Key::page_down: return ImGuiKey_PageDown;
    case Key::home: return ImGuiKey_Home;
    case Key::end: return ImGuiKey_End;
    case Key::minus: return ImGuiKey_Minus;
    case Key::equals: return ImGuiKey_Equal;
    case Key::comma: return ImGuiKey_Comma;
    case Key::period: return ImGuiKey_Period;
    case Key::slash: return ImGuiKey_Slash;
    case Key::left_bracket: return ImGuiKey_LeftBracket;
    case Key::right_bracket: return ImGuiKey_RightBracket;
    case Key::control: return ImGuiKey_LeftCtrl;
    case Key::shift: return ImGuiKey_LeftShift;
    case Key::alt: return ImGuiKey_LeftAlt;
    case Key::super: return ImGuiKey_LeftSuper;
    default: return ImGuiKey_None;
    }
}

platform::Cursor cursor_of(ImGuiMouseCursor cursor) {
    using platform::Cursor;
    switch (cursor) {
    case ImGuiMouseCursor_TextInput: return Cursor::text;
    case ImGuiMouseCursor_Hand: return Cursor::hand;
    case ImGuiMouseCursor_ResizeAll: return Cursor::move;
    case ImGuiMouseCursor_ResizeEW: return Cursor::resize_across;
    case ImGuiMouseCursor_ResizeNS: return Cursor::resize_down;
    case ImGuiMouseCursor_NotAllowed: return Cursor::forbidden;
    default: return Cursor::arrow;
    }
}

struct Feeder {
    ImGuiIO& io;
    float scale;

    void operator()(const platform::KeyChanged& change) const {
        io.AddKeyEvent(ImGuiMod_Ctrl, change.modifiers.control);
        io.AddKeyEvent(ImGuiMod_Shift, change.modifiers.shift);
        io.AddKeyEvent(ImGuiMod_Alt, change.modifiers.alt);
        io.AddKeyEvent(ImGuiMod_Super, change.modifiers.super);
        if (const ImGuiKey key = key_of(change.key)) io.AddKeyEvent(key, change.is_down);
    }
    void operator()(const platform::TextTyped& typed) const {
        io.AddInputCharactersUTF8(typed.text.c_str());
    }
    void operator()(const platform::PointerMoved& to) const {
        io.AddMousePosEvent(to.x / scale, to.y / scale);
    }
    void operator()(const platform::PointerLeft& /*left*/) const {
        if (!ImGui::IsAnyMouseDown()) io.AddMousePosEvent(-FLT_MAX, -FLT_MAX);
    }
    void operator()(const platform::ButtonChanged& change) const {
        io.AddMousePosEvent(change.x / scale, change.y / scale);
        io.AddMouseButtonEvent(static_cast<int>(change.button), change.is_down);
    }
    void operator()(const platform::WheelTurned& turn) const {
        io.AddMouseWheelEvent(-turn.x, turn.y);
    }
    void operator()(const platform::FocusChanged& change) const {
        io.AddFocusEvent(change.has_focus);
    }
    void operator()(const auto& /*other*/) const {}
};

} // namespace

WindowGlue::WindowGlue(platform::Window& window) : window_(window) {
    static constexpr auto self = [] {
        return static_cast<WindowGlue*>(ImGui::GetPlatformIO().Platform_ClipboardUserData);
    };
    ImGuiPlatformIO& io = ImGui::GetPlatformIO();
    io.Platform_ClipboardUserData = this;
    io.Platform_GetClipboardTextFn = [](ImGuiContext*) {
        self()->clipboard_ = self()->window_.clipboard();
        return self()->clipboard_.c_str();
    };
    io.Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) {
        self()->window_.set_clipboard(text);
    };
}

WindowGlue::~WindowGlue() {
    ImGui::GetPlatformIO().ClearPlatformHandlers();
}

void WindowGlue::update() {
    window_.set_cursor(cursor_of(ImGui::GetMouseCursor()));
    const ImGuiPlatformImeData& caret = GImGui->PlatformImeData;
    const float scale = ImGui::GetIO().DisplayFramebufferScale.x;
    if (caret.WantTextInput || caret.WantVisible) {
        window_.set_caret(caret.InputPos.x * scale, caret.InputPos.y * scale,
                          caret.InputLineHeight * scale);
    } else {
        window_.remove_caret();
    }
}

void WindowGlue::feed(float scale) {
    bool is_full = !GImGui->InputEventsQueue.empty();
    for (; !is_full && !events_.empty(); events_.pop_front()) {
        const platform::Event& event = events_.front();
        std::visit(Feeder{ImGui::GetIO(), scale}, event);
        is_full = std::holds_alternative<platform::KeyChanged>(event) ||
                  std::holds_alternative<platform::ButtonChanged>(event);
    }
}

bool WindowGlue::has_input() const {
    return !events_.empty() || !GImGui->InputEventsQueue.empty();
}

} // namespace galley::editor
