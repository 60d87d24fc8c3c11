// The only file that sees toml++.
#include "documents/toml.h"

#include "documents/json.h"

#include <galley/core/text.h>

#include <algorithm>

#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#define TOML_MAX_NESTED_VALUES (2 * galley::DocumentOptions::nesting_ceiling) // ours comes first
#include <toml++/toml.h>

namespace galley {
namespace {

Position position_of(const toml::source_region& region) {
    return {region.begin.line, region.begin.column};
}

/// The size of the string that `text` starts with, quotes included, or of what there is of it.
std::size_t string_size(std::string_view text) {
    const char quote = text[0];
    const bool multiline = text.starts_with(std::string(3, quote));
    const std::string_view closer = text.substr(0, multiline ? 3 : 1);
    for (std::size_t i = closer.size(); i < text.size(); ++i) {
        if (text[i] == '\n' && !multiline) return i;
        if (text.substr(i).starts_with(closer)) {
            // The content of a multi-line string may itself end in quotes.
            return multiline ? std::min(text.find_first_not_of(quote, i), text.size()) : i + 1;
        }
        if (text[i] == '\\' && quote == '"') ++i;
    }
    return text.size();
}

/// toml++ recurses once for each level, and has no limit on the levels that dotted keys make. So
/// brackets and dots are counted first. This count never exceeds the true depth, which `convert`
/// checks, and is at least a third of it.
Result<void> check_nesting_roughly(std::string_view text, const DocumentOptions& options) {
    std::vector<std::size_t> open = {0}; // the depth inside each open bracket
    std::size_t dots = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        switch (text[i]) {
        case '"':
        case '\'': i += string_size(text.substr(i)) - 1; break;
        case '#': i = std::min(text.find('\n', i), text.size()) - 1; break;
        case '.': ++dots; break;
        case '[':
        case '{': open.push_back(open.back() + std::exchange(dots, 0) + 1); break;
        case ']':
        case '}':
            if (open.size() > 1) open.pop_back();
            [[fallthrough]];
        case ',':
        case '\n': dots = 0; break;
        default: break;
        }
        if (open.back() + dots > options.nesting_limit()) {
            return nested_too_deep(options, position_after(text.substr(0, i)));
        }
    }
    return {};
}

std::string padded(unsigned number, std::size_t width) {
    const std::string digits = concat(number);
    return std::string(width - std::min(width, digits.size()), '0') + digits;
}

std::string text_of(const toml::date& date) {
    return concat(padded(date.year, 4), '-', padded(date.month, 2), '-', padded(date.day, 2));
}

std::string text_of(const toml::time& time) {
    std::string fraction = concat('.', padded(time.nanosecond, 9));
    fraction.erase(fraction.find_last_not_of(".0") + 1);
    return concat(padded(time.hour, 2), ':', padded(time.minute, 2), ':', padded(time.second, 2),
                  fraction);
}

std::string text_of(const toml::time_offset& offset) {
    if (offset.minutes == 0) return "Z";
    const auto minutes = static_cast<unsigned>(std::abs(offset.minutes));
    return concat(offset.minutes < 0 ? '-' : '+', padded(minutes / 60, 2), ':',
                  padded(minutes % 60, 2));
}

DataNode scalar_of(const toml::node& node) {
    if (const auto* value = node.as_string()) return value->get();
    if (const auto* value = node.as_integer()) return value->get();
    if (const auto* value = node.as_floating_point()) return value->get();
    if (const auto* value = node.as_boolean()) return value->get();
    if (const auto* value = node.as_date()) return text_of(value->get());
    if (const auto* value = node.as_time()) return text_of(value->get());
    const toml::date_time& moment = node.as_date_time()->get();
    return concat(text_of(moment.date), 'T', text_of(moment.time),
                  moment.offset ? text_of(*moment.offset) : "");
}

struct Entry {
    const toml::key* key;
    const toml::node* value;
};

/// toml++ keeps a table sorted by key.
std::vector<Entry> in_source_order(const toml::table& table) {
    std::vector<Entry> entries;
    entries.reserve(table.size());
    for (const auto& [key, value] : table) entries.push_back({&key, &value});
    std::ranges::sort(entries, [](const Entry& left, const Entry& right) {
        return left.key->source().begin < right.key->source().begin;
    });
    return entries;
}

/// Fills `to` from `node`, which lies inside `depth` arrays and tables.
Result<void> convert(const toml::node& node, DataNode& to, std::size_t depth,
                     const DocumentOptions& options) {
    const Position place = position_of(node.source());
    if (node.is_value()) {
        to = scalar_of(node);
    } else if (depth == options.nesting_limit()) {
        return nested_too_deep(options, place);
    } else if (const toml::array* array = node.as_array()) {
        to = DataNode::array();
        for (const toml::node& item : *array) {
            GALLEY_TRY(convert(item, to.push_back({}), depth + 1, options));
        }
    } else {
        to = DataNode::object();
        for (const auto [key, value] : in_source_order(*node.as_table())) {
            DataNode& member = to.set(std::string(key->str()), {}, position_of(key->source()));
            GALLEY_TRY(convert(*value, member, depth + 1, options));
        }
    }
    to.set_position(place);
    return {};
}

/// "Error while parsing key: expected..." becomes "invalid key: expected...".
Error error_of(const toml::parse_error& error) {
    constexpr std::string_view preamble = "Error while parsing ";
    std::string message(error.description());
    if (message.starts_with(preamble)) message.replace(0, preamble.size(), "invalid ");
    message.replace(0, 1, ascii_lower(message.substr(0, 1)));
    return {ErrorCode::invalid, std::move(message), position_of(error.source())};
}

} // namespace

Result<DataNode> read_toml(Bytes bytes, const DocumentOptions& options) {
    GALLEY_TRY(check_not_lfs_pointer(bytes));
    GALLEY_LET(const std::string text, decode_text(bytes));
    GALLEY_TRY(check_nesting_roughly(text, options));
    const toml::parse_result parsed = toml::parse(text);
    if (!parsed) {
        GALLEY_TRY(check_no_conflict_marker(text));
        return error_of(parsed.error());
    }
    DataNode document;
    GALLEY_TRY(convert(parsed.table(), document, 0, options));
    return document;
}

std::string quote_toml(std::string_view text) {
    return write_json(text); // every escape that it writes means the same in TOML
}

} // namespace galley
