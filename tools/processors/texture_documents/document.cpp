#include "processors/texture_documents/document.h"

#include "documents/text_edit.h"
#include "documents/toml.h"
#include "processors/texture/texture_processor.h"

#include <galley/core/text.h>

namespace galley {

extern const std::string_view texture_documents_code_hash;

Result<DataNode> read_document(Bytes source, const TypeInfo& type, SourceLimits limits) {
    Result<DataNode> root = read_toml(source, {limits.document_nesting});
    if (!root) {
        Error error = std::move(root).error();
        if (error.message.find("escape") != std::string::npos)
            error.message += "\nwrite a path with '/', or put it in single quotes";
        if (is_another_tools(source))
            error.message += "\nif this is another tool's file, set processor = \"raw\" for it";
        return error;
    }
    const DataNode& settings = type_of<TextureSettings>().defaults;
    for (const auto& [key, value, position] : root->members()) {
        if (type.defaults.find(key) || (key != "texture" && !settings.find(key))) continue;
        return Error{ErrorCode::invalid,
                     concat("unknown key '", key, "'\nset texture.", key == "texture" ? "*" : key,
                            " in a rule or in this file's sidecar, as for any image"),
                     position};
    }
    return root;
}

bool is_another_tools(Bytes head) {
    return text_of(head).find('=') == std::string_view::npos;
}

Result<ImagePath> image_path_at(const DataNode& node) {
    const std::string_view path = node.as_string().value_or("");
    if (path.empty()) return Error{ErrorCode::invalid, "this path is empty", node.position()};
    return ImagePath{std::string(path), node.position()};
}

Result<std::vector<WrittenPath>> written_paths(Bytes source, std::span<const ImagePath> paths) {
    GALLEY_LET(const std::string text, decode_text(source));
    TextCursor cursor(text);
    std::vector<WrittenPath> written;
    written.reserve(paths.size());
    for (const auto& [path, position, pattern] : paths) {
        written.push_back({.path = path,
                           .position = position,
                           .spelling = std::string(cursor.string_at(position)),
                           .pattern = pattern});
    }
    return written;
}

std::string_view role_by_name(std::string_view file_name, TextureRole fallback) {
    const RoleGuess guess = guess_role(file_name);
    return name_of(guess.word.empty() ? fallback : guess.role);
}

Handler document_handler(std::string_view name, std::string_view extension) {
    const Handler texture = texture_handler();
    return {.name = name,
            .code_hash = texture_documents_code_hash,
            .libraries = texture.libraries,
            .extensions = {extension},
            .settings = texture.settings,
            .types = texture.types,
            .spell_path = quote_toml_like};
}

} // namespace galley
