#include "processors/model/gltf_paths.h"

#include "documents/json.h"
#include "documents/text_edit.h"
#include "documents/unicode.h"
#include "processors/model/gltf_container.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = text.find(separator); end != text.npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + separator.size());
    }
    parts.push_back(text);
    return parts;
}

/// What a part of a JSON string means in a path; empty if it means nothing by itself.
std::string meaning_of(std::string_view spelling) {
    const Result<DataNode> uri = read_json(bytes_of(concat('"', spelling, '"')));
    const Result<std::string> path = path_of_uri(uri ? uri->as_string().value_or("") : "");
    return path ? to_nfc(*path) : "";
}

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; });
}

/// Leaves what RFC 3986 allows in a name, none of which needs an escape in JSON. glTF takes other
/// letters as they are, too.
std::string percent_encoded(std::string_view name, bool ascii_only) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                         "0123456789-._~!$&'()*+,;=:@";
    constexpr std::string_view digits = "0123456789ABCDEF";
    std::string encoded;
    for (const char c : name) {
        const auto byte = static_cast<std::uint8_t>(c);
        const bool stays = byte >= 0x80 ? !ascii_only : allowed.find(c) != allowed.npos;
        encoded += stays ? concat(c) : concat('%', digits[byte >> 4U], digits[byte & 15U]);
    }
    return encoded;
}

} // namespace

Result<std::vector<WrittenPath>> list_gltf_paths(const SourceToList& source) {
    GALLEY_LET(const GltfContainer container, open_gltf_container(source.bytes));
    GALLEY_LET(const DataNode root, read_json(container.json, {source.limits.document_nesting}));
    GALLEY_LET(const std::string text, decode_text(container.json));
    TextCursor cursor(text);
    std::vector<WrittenPath> paths;
    for (const auto& [list, entries, key_position] : root.members()) {
        if (list != "buffers" && list != "images") continue;
        for (std::size_t i = 0; i < entries.items().size(); ++i) {
            const DataNode* value = entries.items()[i].find("uri");
            const std::string_view uri = value != nullptr ? value->as_string().value_or("") : "";
            if (is_data_uri(uri)) continue;
            Result<std::string> path = path_of_uri(uri);
            if (!path) continue; // it names no file, which is for the cook to report
            WrittenPath& written = paths.emplace_back(*std::move(path));
            written.place = concat(list, '[', i, "].uri");
            if (written.path != uri) written.fallback = uri;
            if (container.is_glb) continue;
            written.position = value->position();
            written.spelling = cursor.string_at(written.position);
        }
    }
    return paths;
}

std::string spell_gltf_path(std::string_view path, std::string_view old_spelling) {
    const std::string_view old_uri = old_spelling.substr(1, old_spelling.size() - 2);
    const std::string_view slash = old_uri.find("\\/") != old_uri.npos ? "\\/" : "/";
    const bool ascii_only = is_ascii(old_uri) && !is_ascii(meaning_of(old_uri));
    const std::vector<std::string_view> old_names = split(old_uri, slash);
    std::string uri;
    for (const std::string_view name : split(path, "/")) {
        const auto old = std::ranges::find(old_names, name, meaning_of);
        if (!uri.empty()) uri += slash;
        uri += old != old_names.end() ? std::string(*old) : percent_encoded(name, ascii_only);
    }
    return concat('"', uri, '"');
}

} // namespace galley
