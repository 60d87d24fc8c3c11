#include "content_folder.h"
#include "types.h"

#include <galley/runtime/registry.h>

#include <cstdio>

namespace {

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
    const galley::Result<void> played = play(content_folder(argv[0]));
    if (!played) std::fprintf(stderr, "error: %s\n", played.error().message.c_str());
    return played ? 0 : 1;
}
