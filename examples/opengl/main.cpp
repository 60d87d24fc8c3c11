// Someone else's engine: GLFW, OpenGL 3.3 and a shader of its own. Of Galley it links only the
// runtime. Run `galley serve` in this folder, start this program there, and repaint scales.png.

#include "actor.h"

#include <galley/runtime/reload.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace {

constexpr const char* usage = R"(usage: opengl [OPTION VALUE]...
  --cooked FOLDER     a cooked or packed folder (cooked/desktop)
  --model ADDRESS     what to draw (assets:/Game/Koi)
  --clip NAME         what it plays (its first clip)
  --time SECONDS      hold this pose
  --screenshot FILE   write the first frame as a PPM image, and end
  --versions COUNT    write it again after each reload, and end after so many (1))";

struct Options {
    std::string cooked = "cooked/desktop", model = "assets:/Game/Koi", clip, screenshot;
    std::optional<double> time;
    double versions = 1;
};

std::optional<Options> parse(std::span<char*> words) {
    Options options;
    for (; words.size() >= 2; words = words.subspan(2)) {
        const std::string_view key = words[0];
        char* rest = nullptr;
        const double number = std::strtod(words[1], &rest);
        const bool is_number = rest != words[1] && *rest == '\0';
        if (key == "--cooked")
            options.cooked = words[1];
        else if (key == "--model")
            options.model = words[1];
        else if (key == "--clip")
            options.clip = words[1];
        else if (key == "--screenshot")
            options.screenshot = words[1];
        else if (key == "--time" && is_number)
            options.time = number;
        else if (key == "--versions" && is_number)
            options.versions = number;
        else
            return std::nullopt;
    }
    return words.empty() ? std::optional(options) : std::nullopt;
}

struct StandardError final : galley::Logger {
    void log(const galley::Diagnostic& diagnostic) override {
        std::fputs(to_text(diagnostic).c_str(), stderr);
    }
};

galley::Result<void> save_frame(const std::string& path, int width, int height) {
    std::ofstream file(path, std::ios::binary);
    file << "P6\n" << width << ' ' << height << "\n255\n";
    std::string row(3 * static_cast<std::size_t>(width), '\0');
    for (int y = height - 1; y >= 0; --y) {
        glReadPixels(0, y, width, 1, GL_RGB, GL_UNSIGNED_BYTE, row.data());
        file << row;
    }
    if (!file.flush()) return galley::Error{galley::ErrorCode::io, "cannot write " + path};
    return {};
}

bool has_reloaded(const galley::Registry& assets) {
    return std::ranges::any_of(assets.events(), [](const galley::AssetEvent& event) {
        return event.kind == galley::AssetEvent::Kind::reloaded;
    });
}

/// All that holds objects of OpenGL lives in here, and so goes before the context does.
galley::Result<void> play(GLFWwindow* window, const Options& options) {
    galley::Vfs vfs;
    vfs.mount("/content", galley::host_directory(options.cooked));
    StandardError logger;
    GALLEY_LET(galley::Registry assets,
               galley::Registry::open(
                   vfs, "/content",
                   {.logger = &logger, .changes = galley::cook_server_changes(options.cooked)}));
    add_gpu_loaders(assets);
    const Program program;
    if (!program.failure().empty()) return galley::Error{.message = program.failure()};
    Actor actor(assets, options.model, options.clip);

    bool is_new = true;
    for (int versions = 0; !glfwWindowShouldClose(window); glfwWaitEventsTimeout(1.0 / 120)) {
        assets.update();
        is_new = is_new || has_reloaded(assets);
        GALLEY_LET(const bool is_ready, actor.update());
        if (!is_ready) continue;

        int width = 0, height = 0;
        glfwGetFramebufferSize(window, &width, &height);
        program.begin(actor.bounds(), width, height);
        actor.draw(program, options.time.value_or(glfwGetTime()));
        if (std::exchange(is_new, false)) {
            const bool is_saved = !options.screenshot.empty();
            if (is_saved) GALLEY_TRY(save_frame(options.screenshot, width, height));
            std::printf("version %d: %zu assets keep %zu bytes outside the GPU\n", ++versions,
                        assets.held_count(), static_cast<std::size_t>(assets.memory_used()));
            std::fflush(stdout);
            if (is_saved && versions >= options.versions) break;
        }
        glfwSwapBuffers(window);
    }
    return {};
}

GLFWwindow* open_window() {
    glfwSetErrorCallback([](int, const char* text) { std::fprintf(stderr, "GLFW: %s\n", text); });
    if (!glfwInit()) return nullptr;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow* window = glfwCreateWindow(640, 480, "Someone else's engine", nullptr, nullptr);
    glfwMakeContextCurrent(window);
    return window;
}

} // namespace

int main(int argc, char** argv) {
    const std::optional<Options> options = parse({argv + 1, argv + argc});
    if (!options) {
        std::fprintf(stderr, "%s\n", usage);
        return 2;
    }
    GLFWwindow* window = open_window();
    if (window == nullptr) return 1;
    const galley::Result<void> played = play(window, *options);
    glfwTerminate();
    if (!played) std::fprintf(stderr, "opengl: %s\n", played.error().message.c_str());
    return played ? 0 : 1;
}
