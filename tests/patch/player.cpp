// A game that does as each line of its input says, and answers with a line.
//
//     patch_player FOLDER
//
//     mount PRIORITY FOLDER    "ok"
//     unmount                  "ok"; undoes the last mount
//     load ADDRESS             the SHA-256 of the payload, or the error; the asset stays held

#include <galley/runtime/content.h>
#include <galley/runtime/registry.h>

#include <iostream>
#include <map>

namespace galley {
namespace {

Result<std::shared_ptr<const ContentSource>> open_folder(std::string path) {
    Vfs vfs;
    vfs.mount("/content", host_directory(std::move(path)));
    return open_content(vfs, "/content");
}

std::string rest_of_line() {
    std::string text;
    std::getline(std::cin >> std::ws, text);
    return text;
}

Result<void> play(std::string folder) {
    GALLEY_LET(auto base, open_folder(std::move(folder)));
    GALLEY_LET(Registry assets, Registry::open(std::move(base)));
    std::vector<MountId> mounts;
    std::map<std::string, AnyRef> held;
    for (std::string verb; std::cin >> verb;) {
        std::string answer = "ok";
        if (verb == "mount") {
            int priority = 0;
            std::cin >> priority;
            GALLEY_LET(auto source, open_folder(rest_of_line()));
            mounts.push_back(assets.mount(std::move(source), priority));
        } else if (verb == "unmount") {
            assets.unmount(mounts.back());
            mounts.pop_back();
        } else {
            const std::string address = rest_of_line();
            const AnyRef& ref = held.try_emplace(address, assets.load_any(address)).first->second;
            const Result<void> loaded = assets.wait(ref);
            answer = loaded ? sha256(ref.bytes()).hex() : loaded.error().message;
        }
        assets.update();
        assets.wait_all();
        assets.update();
        std::cout << answer << '\n' << std::flush;
    }
    return {};
}

} // namespace
} // namespace galley

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const galley::Result<void> played = galley::play(argv[1]);
    if (!played) std::cerr << played.error().message << '\n';
    return played ? 0 : 1;
}
