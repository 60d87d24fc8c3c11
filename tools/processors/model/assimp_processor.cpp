#include "processors/model/assimp_processor.h"

#include "documents/text_edit.h"
#include "documents/xml_file.h"
#include "processors/model/exchange_formats.h"
#include "processors/model/gltf_paths.h"
#include "processors/model/model_outputs.h"
#include "processors/model/wavefront_text.h"

#include <galley/core/text.h>

namespace galley {
namespace {

/// Assimp holds each corner of each face as a vertex, and a binary FBX file is compressed.
std::uint64_t estimate_memory(Bytes head, std::uint64_t size, const DataNode& /*settings*/) {
    constexpr std::uint64_t worker = 32U << 20U;
    return worker + size * (exchange_format_of(head) == ExchangeFormat::binary_fbx ? 48 : 20);
}

Result<std::vector<WrittenPath>> list_wavefront_paths(Bytes source) {
    GALLEY_LET(const std::string text, decode_legacy_text(source));
    TextCursor cursor(text);
    std::vector<WrittenPath> paths;
    const auto add = [&](std::string_view path) {
        const auto offset = static_cast<std::size_t>(path.data() - text.data());
        paths.push_back({std::string(path), cursor.position_at(offset), std::string(path)});
    };
    std::string_view rest = text;
    while (const std::optional<Statement> statement = take_statement(rest)) {
        if (statement->keyword == "v" || statement->keyword == "f") continue;
        if (const std::optional<WavefrontMap> map = map_of(*statement)) add(map->path);
        if (statement->keyword != "mtllib") continue;
        for (const std::string_view library : libraries_of(*statement)) add(library);
    }
    return paths;
}

/// A spelling starts at the `>` before it, which tells `spell_path` that it is a URI.
Result<std::vector<WrittenPath>> list_collada_paths(const SourceToList& source) {
    GALLEY_LET(const XmlDocument document,
               read_xml(source.bytes, {source.limits.document_nesting}));
    GALLEY_LET(const std::string text, decode_legacy_text(source.bytes));
    XmlLocator locator(document);
    TextCursor cursor(text);
    std::vector<WrittenPath> paths;
    for (const ColladaImage& image : collada_images(document.root())) {
        const std::size_t start = text.rfind('>', cursor.offset_at(locator.position(image.text)));
        const std::string_view spelling =
            std::string_view(text).substr(start, text.find('<', start) - start);
        paths.push_back({.path = image.path,
                         .position = cursor.position_at(start),
                         .spelling = std::string(trimmed(spelling) == ">" ? "" : spelling),
                         .fallback = std::string(image.uri)});
    }
    return paths;
}

Result<std::vector<WrittenPath>> list_paths(const SourceToList& source) {
    const std::optional<ExchangeFormat> format = exchange_format_of(source.bytes);
    if (format == ExchangeFormat::wavefront) return list_wavefront_paths(source.bytes);
    if (format == ExchangeFormat::collada) return list_collada_paths(source);
    return std::vector<WrittenPath>();
}

std::string spell_path(std::string_view path, std::string_view old_spelling) {
    if (!old_spelling.starts_with('>')) return std::string(path);
    const std::string quoted = spell_gltf_path(path, "\"\"");
    std::string uri = ">";
    for (const char c : std::string_view(quoted).substr(1, quoted.size() - 2)) {
        uri += c == '&' ? "%26" : concat(c);
    }
    return uri;
}

} // namespace

Handler assimp_handler() {
    // A MTL file is a support file and no asset. It is claimed so that its paths can be listed.
    Handler handler = {.name = "assimp",
                       .libraries = "Assimp " GALLEY_ASSIMP_VERSION,
                       .extensions = {"fbx", "dae"},
                       .shared_extensions = {"obj", "mtl"},
                       .claims = [](Bytes head) { return exchange_format_of(head).has_value(); },
                       .isolated = true,
                       .estimate_memory = estimate_memory,
                       .list_paths = list_paths,
                       .spell_path = spell_path};
    declare_model(handler);
    return handler;
}

} // namespace galley
