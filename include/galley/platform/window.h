// A window with its input, in `Galley::platform`. A game that has its own needs none of this.
//
//     GALLEY_LET(const auto window, platform::Window::open({.title = "Harbor"}));
//     auto device = rhi::open_vulkan_device({.window = window->for_vulkan<rhi::VulkanWindow>()});
//     for (const platform::Event& event : window->wait()) ...

#pragma once

#include <galley/core/result.h>
#include <galley/platform/events.h>

#include <chrono>
#include <memory>
#include <span>
#include <vector>

namespace galley::platform {

struct Size {
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    friend bool operator==(Size, Size) = default;
};

enum class Cursor : std::uint8_t { arrow, text, hand, move, resize_across, resize_down, forbidden };

struct WindowOptions {
    std::string title = {};
    Size size = {1280, 720}; ///< in points; it is less if the screen is
    Size least_size = {};    ///< in points
    float scale = 0;         ///< pixels to a point; 0 asks the desktop

    /// Without, it opens where there is no Vulkan, and only gives input.
    bool is_for_vulkan = true;
};

/// A process has one at a time, on its main thread.
class Window {
public:
    /// If there is no display, the error is `unsupported`, and says so.
    [[nodiscard]] static Result<std::unique_ptr<Window>> open(const WindowOptions& options);

    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Sleeps until something happens, or for `longest` at most, and gives all that has. The events
    /// are valid until the next call.
    [[nodiscard]] std::span<const Event>
    wait(std::optional<std::chrono::milliseconds> longest = {});

    /// The same without sleeping.
    [[nodiscard]] std::span<const Event> poll() { return wait(std::chrono::milliseconds(0)); }

    /// Ends a `wait`, or the next one, with `Woken`. Any thread may call, as often as it likes.
    void wake();

    /// In pixels.
    [[nodiscard]] Size size() const;

    /// Pixels to a point: 2 on a typical dense screen.
    [[nodiscard]] float scale() const;

    [[nodiscard]] bool is_minimized() const;

    void set_title(const std::string& title);
    void set_cursor(Cursor cursor);

    /// `TextTyped` comes only while there is a caret. An input method opens its list at it.
    void set_caret(float x, float y, float height);
    void remove_caret();

    [[nodiscard]] std::string clipboard() const;
    void set_clipboard(const std::string& text);

    /// The extensions that a Vulkan instance needs for this window.
    [[nodiscard]] std::vector<const char*> vulkan_extensions() const;

    /// Is given a `VkInstance`, and gives a `VkSurfaceKHR` that the caller owns.
    [[nodiscard]] Result<std::uint64_t> create_vulkan_surface(void* instance) const;

    /// Those two as an `rhi::VulkanWindow`, which this layer does not know.
    template <class VulkanWindow>
    [[nodiscard]] VulkanWindow for_vulkan() const {
        return {vulkan_extensions(),
                [this](void* instance) { return create_vulkan_surface(instance); }};
    }

private:
    friend class Canvas;
    struct Parts;

    explicit Window(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

} // namespace galley::platform
