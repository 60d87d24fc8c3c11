// `spell_reference` sees nothing but the old spelling, so each kind of place has a shape of its
// own:
//
// - `"a.png#x"` or `'a.png#x'`: a string of JSON, TOML or YAML; their escapes agree where we write
// - `a.png#x`: a plain scalar of YAML
// - `key="a.png#x"` or `>a.png#x<`: a value of XML, as an attribute or as text
// - `key="a.png#x` or `>a.png#x`: the first item of a list in XML
// - `, a.png#x`: a later one

#include "processors/data/written_paths.h"

#include "cook/interface/references.h"
#include "documents/json.h"
#include "documents/text_edit.h"
#include "documents/toml.h"
#include "documents/yaml.h"
#include "documents/yaml_events.h"

#include <galley/core/text.h>
#include <galley/data/xml_values.h>
#include <galley_internal/data/read_options.h>
#include <galley_internal/data/xml_escapes.h>

#include <algorithm>

namespace galley {
namespace {

constexpr std::string_view blanks = " \t\n";

bool is_quote(char c) {
    return c == '"' || c == '\'';
}

/// The size of what spells `value` at the start of the XML `text`; 0 if nothing does.
std::size_t xml_spelling_size(std::string_view text, std::string_view value, bool in_list) {
    std::size_t size = 0;
    for (std::size_t i = 0; i < value.size(); ++i) {
        const bool may_be_escaped = value[i] == ',' || value[i] == '\\' || value[i] == ' ';
        if (in_list && may_be_escaped && text.substr(size).starts_with(concat('\\', value[i])))
            ++size;
        if (text.substr(size).starts_with('&')) {
            size = text.find(';', size) + 1;
            while (i + 1 < value.size() && (value[i + 1] & 0xC0) == 0x80) ++i;
        } else if (text.substr(size).starts_with(value[i])) {
            ++size;
        } else {
            return 0;
        }
    }
    return size;
}

/// The spelling of `value`, which starts at `offset` in the XML `text`, with what leads up to it.
std::string_view xml_spelling(std::string_view text, std::size_t offset, std::string_view value,
                              FunctionRef<bool(std::size_t offset)> starts_list) {
    std::size_t start = text.substr(0, offset).find_last_not_of(blanks);
    if (start == text.npos) return {};
    const bool in_list = text[start] == ',' || starts_list(start + 1);
    const std::size_t size = xml_spelling_size(text.substr(offset), value, in_list);
    if (size == 0) return {};
    if (is_quote(text[start]))
        start = text.find_last_of(blanks, text.find_last_not_of("= \t\n", start - 1)) + 1;
    return text.substr(start, offset + size + (in_list ? 0 : 1) - start);
}

/// The spelling of `value` at the start of `text`; empty for a block of YAML.
std::string_view string_spelling(std::string_view text, std::string_view value,
                                 DocumentSyntax syntax) {
    if (text.empty() || !is_quote(text[0]))
        return text.substr(0, text.starts_with(value) ? value.size() : 0);
    const bool is_yaml = syntax == DocumentSyntax::yaml;
    return text.substr(0, is_yaml ? yaml_quoted_size(text) : toml_string_size(text));
}

/// The `#fragment` of a reference as it is spelled. The `#` of `&#233;` starts none.
std::string_view spelled_fragment(std::string_view spelled) {
    std::string masked(spelled);
    for (std::size_t at = masked.find("&#"); at != masked.npos; at = masked.find("&#", at))
        masked[at + 1] = '_';
    return spelled.substr(split_reference(masked).path.size());
}

/// The size of what leads up to the path in a spelling of XML; 0 in another syntax.
std::size_t xml_lead_size(std::string_view spelling) {
    std::size_t delimiter = 0;
    if (spelling[0] != ',' && spelling[0] != '>') {
        delimiter = spelling.find_first_of("\"'");
        if (delimiter == spelling.npos || spelling.find('=') > delimiter) return 0;
    }
    return spelling.find_first_not_of(blanks, delimiter + 1);
}

std::string spell_in_xml(std::string_view path, std::string_view lead, std::string_view rest) {
    const char opener = lead[lead.find_last_not_of(blanks)];
    const bool is_whole = opener != ',' && rest.ends_with(opener == '>' ? '<' : opener);
    const std::string value = is_whole ? std::string(path) : escape_list_item(path);
    const std::string_view closer = rest.substr(rest.size() - (is_whole ? 1 : 0));
    rest.remove_suffix(closer.size());
    if (is_whole) lead = lead.substr(0, lead.rfind(opener) + 1); // spaces were the old path's

    std::string escaped = escape_xml_value(value, opener == '\'' ? '\'' : '"');
    if (opener == ',') { // either kind of quote may be around the list
        for (std::size_t at = escaped.find('\''); at != escaped.npos; at = escaped.find('\'', at))
            escaped.replace(at, 1, "&apos;");
    }
    return concat(lead, escaped, spelled_fragment(rest), closer);
}

std::string spell_in_quotes(std::string_view path, std::string_view spelling) {
    const std::size_t quotes = spelling.starts_with(std::string(3, spelling[0])) ? 3 : 1;
    std::string fragment(spelled_fragment(spelling.substr(quotes, spelling.size() - 2 * quotes)));
    if (spelling[0] == '"') {
        std::string quoted = write_json(path);
        return quoted.insert(quoted.size() - 1, fragment);
    }
    for (std::size_t at = fragment.find("''"); at != fragment.npos;
         at = fragment.find("''", at + 1))
        fragment.erase(at, 1);
    return quote_toml_like(concat(path, fragment), spelling);
}

std::string spell_plain(std::string_view path, std::string_view spelling) {
    const std::string text = concat(path, spelled_fragment(spelling));
    const Result<DataNode> list = read_yaml(bytes_of(concat('[', text, ']')));
    return list && *list == DataNode::array({text}) ? text : write_json(text);
}

} // namespace

void PathLister::add(std::string_view text, Position position) {
    mentions_.push_back({{position.line, position.column}, std::string(text)});
}

Result<void> PathLister::add_all(const TypeInfo& type, const DataNode& node) {
    const auto note = [&](const TypeInfo& reference, const DataNode& text) -> Result<DataNode> {
        if (reference.kind == TypeInfo::Kind::asset) add(*text.as_string(), text.position());
        return reference.defaults;
    };
    GALLEY_TRY(complete(type, node, {.keep_unknown = true, .resolve = note}));
    note_lists(node);
    return {};
}

void PathLister::note_lists(const DataNode& node) {
    if (!node.items().empty() && node.items()[0].as_string())
        lists_.emplace_back(node.position().line, node.position().column);
    for (const DataNode& item : node.items()) note_lists(item);
    for (const DataNode::Member& member : node.members()) note_lists(member.value);
}

Result<std::vector<WrittenPath>> PathLister::finish(Bytes source, DocumentSyntax syntax) && {
    std::ranges::sort(lists_);
    std::ranges::stable_sort(mentions_, {}, &Mention::place);
    if (syntax == DocumentSyntax::yaml) // an alias makes many references of one string
        mentions_.erase(std::ranges::unique(mentions_).begin(), mentions_.end());

    // XML in Latin-1 is the one document that can be read but not edited.
    const Result<std::string> decoded = decode_text(source);
    const std::string_view text = decoded ? std::string_view(*decoded) : "";
    TextCursor cursor(text);
    const auto starts_list = [&](std::size_t offset) {
        const Position place = cursor.position_at(offset);
        return std::ranges::binary_search(lists_, std::pair(place.line, place.column));
    };

    std::vector<WrittenPath> paths;
    paths.reserve(mentions_.size());
    Position last;
    std::size_t end = 0; // of the last spelling
    for (const auto& [place, value] : mentions_) {
        WrittenPath& written = paths.emplace_back(split_reference(value).path);
        written.position = {place.first, place.second};
        if (!decoded || place.first == 0) continue; // a migration has made it up
        // The items of a list in XML's text all have its position.
        const std::size_t offset = std::exchange(last, written.position) == written.position
                                       ? std::min(text.find_first_not_of(", ", end), text.size())
                                       : cursor.offset_at(written.position);
        const std::string_view spelling = syntax == DocumentSyntax::xml
                                              ? xml_spelling(text, offset, value, starts_list)
                                              : string_spelling(text.substr(offset), value, syntax);
        if (spelling.empty()) continue;
        const auto start = static_cast<std::size_t>(spelling.data() - text.data());
        end = start + spelling.size();
        written.position = cursor.position_at(start);
        written.spelling = spelling;
    }
    return paths;
}

std::string spell_reference(std::string_view path, std::string_view old_spelling) {
    if (is_quote(old_spelling[0])) return spell_in_quotes(path, old_spelling);
    const std::size_t lead = xml_lead_size(old_spelling);
    if (lead == 0) return spell_plain(path, old_spelling);
    return spell_in_xml(path, old_spelling.substr(0, lead), old_spelling.substr(lead));
}

} // namespace galley
