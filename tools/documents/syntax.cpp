#include "documents/syntax.h"

#include "documents/json.h"
#include "documents/toml.h"
#include "documents/yaml.h"

#include <algorithm>

namespace galley {
namespace {

/// The ASCII of `bytes`, with `?` for all else. Unlike `decode_text` it cannot fail, so a document
/// in Latin-1, or with one broken character, still reaches its reader.
std::string ascii_of(Bytes bytes) {
    const Encoding encoding = encoding_of(bytes);
    const std::size_t step = encoding == Encoding::utf8 ? 1 : encoding == Encoding::utf32 ? 4 : 2;
    std::string text;
    for (std::size_t at = 0; at + step <= bytes.size(); at += step) {
        const Bytes unit = bytes.subspan(at, step);
        const std::uint8_t byte = std::ranges::max(unit);
        const bool is_mark = byte == 0xEF || byte == 0xBB || byte == 0xBF || byte == 0xFF;
        if (text.empty() && is_mark) continue;
        const bool is_ascii = byte < 0x80 && std::ranges::count(unit, 0) + 1 >= std::ssize(unit);
        text += !is_ascii ? '?' : byte == '\r' ? '\n' : static_cast<char>(byte);
    }
    return text;
}

/// Of a line that starts with a key: what follows the key tells.
std::optional<DocumentSyntax> syntax_by_separator(std::string_view line) {
    while (!line.empty()) {
        if (line[0] == '=') return DocumentSyntax::toml;
        if (line[0] == ':') return DocumentSyntax::yaml;
        const bool is_quote = line[0] == '"' || line[0] == '\'';
        line.remove_prefix(is_quote ? toml_string_size(line) : 1);
    }
    return std::nullopt;
}

/// `[name]` and `[[a.b]]` head a table, unless they could as well be a JSON array.
bool is_table_header(std::string_view line) {
    const std::size_t name = line.find_first_not_of("[ \t");
    if (name == line.npos || line.find(']') == line.npos) return false;
    return line.find_first_of("{]\"-0123456789/", name) != name && line.find(',') > line.find(']');
}

} // namespace

std::string_view name_of(DocumentSyntax syntax) {
    constexpr std::string_view names[] = {"JSON", "TOML", "YAML", "XML"};
    return names[static_cast<std::size_t>(syntax)];
}

std::optional<DocumentSyntax> syntax_of(Bytes head) {
    const std::string text = ascii_of(head.first(std::min<std::size_t>(head.size(), 64 << 10)));
    bool has_comment = false;
    for (std::string_view rest = text;;) {
        rest.remove_prefix(std::min(rest.find_first_not_of(" \t\n"), rest.size()));
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(line.size());
        if (line.empty()) return std::nullopt;
        if (line[0] == '#' || line.starts_with("<<<<<<<")) {
            has_comment |= line[0] == '#';
            continue;
        }
        if (line[0] == '<' && !line.starts_with("<<")) return DocumentSyntax::xml;
        if (line[0] == '[' && is_table_header(line)) return DocumentSyntax::toml;
        if (line[0] == '{' || line[0] == '[' || line[0] == '/')
            return has_comment ? DocumentSyntax::yaml : DocumentSyntax::json;
        if (line[0] == '%' || line.starts_with("---") || line.starts_with("- "))
            return DocumentSyntax::yaml;
        return syntax_by_separator(line);
    }
}

std::string_view document_libraries() {
    return GALLEY_DOCUMENT_LIBRARIES;
}

Result<DataNode> read_tree(Bytes bytes, DocumentSyntax syntax, const DocumentOptions& options) {
    switch (syntax) {
    case DocumentSyntax::json: return read_json(bytes, options);
    case DocumentSyntax::toml: return read_toml(bytes, options);
    case DocumentSyntax::yaml: return read_yaml(bytes, options);
    case DocumentSyntax::xml: break;
    }
    return Error{ErrorCode::unsupported, "XML cannot be read without its type"};
}

} // namespace galley
