#include "blocks/peers.h"

#include <cstdio>
#include <filesystem>
#include <set>

#include <dlfcn.h>

namespace galley::bench {
namespace {

template <class Function>
Function* function_in(void* library, const char* name) {
    return library == nullptr ? nullptr : reinterpret_cast<Function*>(::dlsym(library, name));
}

void add_encoders(const std::string& path, std::vector<Encoder>& encoders) {
    void* library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    const auto name = function_in<const char*(int)>(library, "peer_name");
    const auto load = function_in<void(int, const void*, std::uint32_t, std::uint32_t, int)>(
        library, "peer_load");
    const auto encode = function_in<void(std::uint8_t*)>(library, "peer_encode");
    if (name == nullptr || load == nullptr || encode == nullptr) {
        std::printf("%s is no peer, and is left out\n", path.c_str());
        return;
    }
    for (int index = 0; name(index) != nullptr; ++index) {
        encoders.push_back(
            {.name = name(index),
             .encode = [=](const Picture&, std::span<std::uint8_t> out) { encode(out.data()); },
             .prepare =
                 [=](const Picture& picture) {
                     load(index, picture.pixels.data(), picture.width, picture.height,
                          picture.is_opaque ? 1 : 0);
                 }});
    }
}

} // namespace

std::vector<Encoder> load_peers(const std::string& folder) {
    std::set<std::string> libraries;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
        if (entry.path().extension() == ".so") libraries.insert(entry.path().string());
    }
    std::vector<Encoder> encoders;
    for (const std::string& library : libraries) add_encoders(library, encoders);
    return encoders;
}

} // namespace galley::bench
