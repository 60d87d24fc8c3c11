#include "cook/project/collision.h"

#include "documents/toml.h"
#include "os/path.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

/// Who gets an address that several files want: the earliest here. What a game asks for by name
/// comes before what that refers to, and a lossless format before a lossy one.
constexpr std::string_view precedence[] = {
    "level", "prefab", "gltf", "glb",  "fbx", "dae",  "obj", "matgraph", "mat", "matinst",
    "hlsl",  "glsl",   "ttf",  "otf",  "png", "tga",  "tif", "tiff",     "bmp", "exr",
    "hdr",   "ktx2",   "dds",  "webp", "jpg", "jpeg", "wav", "flac",     "ogg", "mp3"};

/// A file that is claimed by its content ranks with those that have its handler's own extension.
std::string ranking_extension(const Source& source) {
    std::string extension = ascii_lower(extension_of(source.file->uri));
    if (source.recipe == nullptr) return extension;
    const Handler& handler = *source.recipe->handler;
    const bool is_claimed = std::ranges::count(handler.shared_extensions, extension) != 0;
    return is_claimed && !handler.extensions.empty() ? std::string(handler.extensions[0])
                                                     : extension;
}

/// The least has the best claim: one that cannot give way, or not so simply, comes first.
auto claim_of(const Source* source) {
    const std::string extension = ranking_extension(*source);
    return std::tuple(!source->settings->address, can_keep_extension(*source),
                      std::ranges::find(precedence, extension), source->file->uri);
}

std::string rule_for(const Source& source, std::string_view setting) {
    return concat("add this to ", project_file_name, ", or rename one of them:\n[[rule]]\nmatch = ",
                  quote_toml(Glob::escape(source.file->uri)), '\n', setting);
}

/// How `yielding` can leave its address to `keeper`.
std::string remedy(const Source& keeper, const Source& yielding) {
    if (keeper.file->uri == yielding.file->uri) {
        return "their names differ only in Unicode form; remove or rename one of them";
    }
    const std::string new_address = concat("address = ", quote_toml(yielding.address + "-2"));
    if (yielding.settings->address) {
        return concat("change or remove 'address' in the sidecar or rule for ",
                      yielding.file->shown(), ":\n", new_address);
    }
    return rule_for(yielding, can_keep_extension(yielding) ? "keep_extension = true" : new_address);
}

} // namespace

bool can_keep_extension(const Source& source) {
    return !source.settings->keep_extension &&
           source.address != default_address(source.file->uri, true);
}

std::vector<const Source*> by_claim(std::vector<const Source*> rivals) {
    std::ranges::stable_sort(rivals, {}, claim_of);
    return rivals;
}

Diagnostic describe_collision(const Source& source, std::span<const Source* const> ranked) {
    const Source& keeper = *ranked[0];
    const Source& yielding = &source == &keeper ? *ranked[1] : source;
    const Source& other = &source == &keeper ? yielding : keeper;
    const std::string both = concat(source.file->shown(), " and ", other.file->shown());
    return {.file = source.file->shown(),
            .message = source.address == other.address
                           ? concat(both, " both have the address ", source.address)
                           : concat(both, " have addresses that differ only in case: ",
                                    source.address, " and ", other.address),
            .help = remedy(keeper, yielding)};
}

} // namespace galley
