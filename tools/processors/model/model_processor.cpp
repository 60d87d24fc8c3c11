#include "processors/model/model_processor.h"

#include "processors/model/gltf_import.h"
#include "processors/model/gltf_paths.h"
#include "processors/model/model_outputs.h"

#include <galley/core/text.h>

namespace galley {
namespace {

Result<void> process(Context& context) {
    GALLEY_LET(ImportedModel model, import_gltf(context));
    return emit_model(context, model);
}

/// The head cannot be parsed, since it may end anywhere; but exporters spell these keys alike.
std::uint64_t declared_buffer_bytes(std::string_view head) {
    constexpr std::string_view key = "\"byteLength\"";
    constexpr std::uint64_t largest = std::uint64_t{1} << 32U;
    std::uint64_t longest = 0;
    for (std::size_t at = head.find(key); at != head.npos; at = head.find(key, at)) {
        at = head.find_first_not_of(": \t\r\n", at + key.size());
        std::uint64_t length = 0;
        for (; at < head.size() && head[at] >= '0' && head[at] <= '9' && length < largest; ++at) {
            length = length * 10 + static_cast<std::uint64_t>(head[at] - '0');
        }
        longest = std::max(longest, std::min(length, largest));
    }
    return longest;
}

bool shows_all_json(Bytes head, std::uint64_t size) {
    constexpr std::size_t json_length_at = 12;
    constexpr std::size_t json_at = 20;
    if (head.size() < json_at || !text_of(head).starts_with("glTF")) return head.size() >= size;
    return fits(json_at, load<std::uint32_t>(&head[json_length_at]), head.size());
}

/// A guess from sizes alone. Geometry exists as source, imported, interleaved and payload. An
/// image's pixels take several times its file, and most of a textured model is images.
std::uint64_t estimate_memory(Bytes head, std::uint64_t size, const DataNode& /*settings*/) {
    constexpr std::uint64_t libraries_and_stacks = 1U << 20U;
    constexpr std::uint64_t geometry_factor = 5;
    constexpr std::uint64_t image_factor = 16;
    const std::string_view text = text_of(head);
    // An embedded image must state its media type, which may lie past the head.
    const bool may_embed_images = text.find("image/") != text.npos ||
                                  text.find("image\\/") != text.npos || !shows_all_json(head, size);
    return libraries_and_stacks + geometry_factor * std::max(size, declared_buffer_bytes(text)) +
           (may_embed_images ? image_factor * size : 0);
}

} // namespace

Handler model_handler() {
    Handler handler = {.name = "model",
                       .libraries = gltf_libraries(),
                       .extensions = {"gltf", "glb"},
                       .process = process,
                       .estimate_memory = estimate_memory,
                       .list_paths = list_gltf_paths,
                       .spell_path = spell_gltf_path};
    declare_model(handler);
    return handler;
}

} // namespace galley
