#include "types.h"

#include <galley/runtime/registry.h>

#include <cstdio>
#include <filesystem>

namespace {

/// `argv[0]` has no folder if the game was found in PATH, and the wrong one if it is a link.
std::filesystem::path program_path(const char* called_as) {
    std::error_code unknown;
    const std::filesystem::path own = std::filesystem::read_symlink("/proc/self/exe", unknown);
    return unknown ? called_as : own;
}

/// The pack beside an installed game, or else what the build has cooked.
std::string content_folder(const std::filesystem::path& program) {
    const std::filesystem::path packed = program.parent_path() / "content";
    return exists(packed / "galley.catalog") ? packed.string() : COOKED_FOLDER;
}

galley::Result<void> play(const std::string& folder) {
    galley::Vfs vfs;
    vfs.mount("/content", galley::host_directory(folder));
    GALLEY_LET(galley::Registry assets, galley::Registry::open(vfs, "/content"));

    GALLEY_LET(const auto data, assets.load_now<galley::Data>("assets:/Game/rules"));
    GALLEY_LET(const Rules rules, data->read<Rules>());
    std::printf("%s: %u lives\n", rules.title.c_str(), rules.lives);
    return {};
}

} // namespace

int main(int /*argc*/, char** argv) {
    const galley::Result<void> played = play(content_folder(program_path(argv[0])));
    if (!played) std::fprintf(stderr, "error: %s\n", played.error().message.c_str());
    return played ? 0 : 1;
}
