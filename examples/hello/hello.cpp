// Loads a texture, and tells of each new version. Run `galley serve` in this folder, start this
// program there, and save logo.png.

#include <galley/runtime/registry.h>
#include <galley/runtime/reload.h>

#include <cstdio>
#include <thread>

static int fail(const galley::Error& error) {
    std::fprintf(stderr, "hello: %s\n", error.message.c_str());
    return 1;
}

int main() {
    galley::Vfs vfs;
    vfs.mount("/content", galley::host_directory("cooked/desktop"));
    auto assets = galley::Registry::open(
        vfs, "/content", {.changes = galley::cook_server_changes("cooked/desktop")});
    if (!assets) return fail(assets.error());

    const auto logo = assets->load<galley::Texture>("assets:/Game/logo");
    for (std::uint32_t shown = 0; !logo.failed();) {
        assets->update(); // once a frame
        for (const galley::AssetEvent& event : assets->events()) {
            if (event.kind == galley::AssetEvent::Kind::cook_failed)
                std::fputs(to_text(event.diagnostic).c_str(), stderr); // the old logo stays
        }
        if (logo.generation() != shown) { // a game would upload logo->mip(0) and the rest
            shown = logo.generation();
            std::printf("the logo is %ux%u\n", logo->width(), logo->height());
            std::fflush(stdout);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(16));
    }
    return fail(logo.error());
}
