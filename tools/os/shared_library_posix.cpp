#include "os/shared_library.h"

#include <galley/core/text.h>

#include <dlfcn.h>
#include <link.h>

namespace galley {

const std::string_view library_suffix = ".so";

Result<void*> load_library(const std::string& path, const char* symbol) {
    // A function that is missing must show now, and not in the middle of a cook.
    void* const library = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) {
        std::string_view cause = ::dlerror(); // NOLINT(concurrency-mt-unsafe): one for each thread
        if (cause.starts_with(concat(path, ": "))) cause.remove_prefix(path.size() + 2);
        return Error{ErrorCode::invalid, std::string(cause)};
    }
    void* const address = ::dlsym(library, symbol);
    void* own = nullptr;
    void* definer = nullptr;
    Dl_info unused;
    if (address != nullptr) ::dladdr1(address, &unused, &definer, RTLD_DL_LINKMAP);
    ::dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&own));
    return definer == own ? address : nullptr;
}

std::vector<std::string> loaded_libraries() {
    std::vector<std::string> paths;
    const auto note = [](dl_phdr_info* library, std::size_t, void* all) {
        const std::string_view path = library->dlpi_name;
        if (path.find('/') != path.npos) static_cast<decltype(paths)*>(all)->emplace_back(path);
        return 0;
    };
    ::dl_iterate_phdr(note, &paths);
    return paths;
}

} // namespace galley
