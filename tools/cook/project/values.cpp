#include "cook/project/values.h"

#include "os/path.h"

#include <galley/core/text.h>
#include <galley/data/type.h>
#include <galley_internal/data/nearest.h>

#include <algorithm>
#include <charconv>

namespace galley {
namespace {

struct Unit {
    std::string_view name;
    double bytes;
};

constexpr Unit units[] = {{"", 1},       {"b", 1},        {"kb", 1e3},   {"kib", 0x1p10},
                          {"mb", 1e6},   {"mib", 0x1p20}, {"gb", 1e9},   {"gib", 0x1p30},
                          {"tb", 1e12},  {"tib", 0x1p40}, {"k", 0x1p10}, {"m", 0x1p20},
                          {"g", 0x1p30}, {"t", 0x1p40}};

} // namespace

Error error_at(const DataNode& node, std::string message) {
    return {ErrorCode::invalid, std::move(message), node.position()};
}

Error unknown_word(std::string_view what, std::string_view word,
                   std::span<const std::string_view> known, Position position) {
    std::string message = concat("unknown ", what, " '", word, "'; ");
    if (const auto near = nearest(word, known)) {
        message += concat("did you mean '", *near, "'?");
    } else {
        for (const std::string_view& name : known) {
            message += concat(&name == known.data() ? "the known ones are " : ", ", name);
        }
    }
    return {ErrorCode::invalid, std::move(message), position};
}

Result<void> expect_keys(const DataNode& table, std::initializer_list<std::string_view> known) {
    for (const DataNode::Member& member : table.members()) {
        if (std::ranges::find(known, member.key) != known.end()) continue;
        return unknown_word("key", member.key, known, member.key_position);
    }
    return {};
}

Result<std::string> path_from(const std::string& folder, const DataNode& value,
                              std::string_view key) {
    GALLEY_LET(std::string path, from_node<std::string>(value, key));
    if (path.empty()) return error_at(value, concat('\'', key, "' takes a path"));
    std::ranges::replace(path, '\\', '/');
    return normal_path(join_path(folder, path));
}

Result<void> expect_table(const DataNode::Member& member) {
    if (member.value.is_object()) return {};
    return error_at(member.value, concat('\'', member.key, "' must be a table, not ",
                                         name_of(member.value.kind())));
}

Result<std::span<const DataNode>> strings_of(const DataNode::Member& member) {
    const DataNode& value = member.value;
    const std::span<const DataNode> items = value.is_array() ? value.items() : std::span(&value, 1);
    for (const DataNode& item : items) {
        if (item.as_string()) continue;
        return error_at(item,
                        concat('\'', member.key, "' takes a string or a list of strings, not ",
                               name_of(item.kind())));
    }
    return items;
}

Result<std::uint64_t> parse_size(std::string_view text) {
    double number = 0;
    const auto [end, fault] =
        std::from_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed);
    std::string_view rest = text.substr(static_cast<std::size_t>(end - text.data()));
    if (rest.starts_with(' ')) rest.remove_prefix(1);
    for (const Unit& unit : units) {
        const double bytes = number * unit.bytes;
        if (fault == std::errc() && unit.name == ascii_lower(rest) && bytes >= 0 &&
            bytes < 0x1p63) {
            return static_cast<std::uint64_t>(bytes);
        }
    }
    return Error{ErrorCode::invalid,
                 concat('\'', text, "' is not a size; one looks like \"200 MiB\" or \"1.5 GB\"")};
}

Result<std::uint64_t> size_of(const DataNode::Member& member) {
    if (const auto bytes = member.value.as_unsigned()) return *bytes;
    const auto text = member.value.as_string();
    if (!text)
        return error_at(member.value, concat('\'', member.key, "' takes a size: \"200 MiB\""));
    Result<std::uint64_t> size = parse_size(*text);
    if (!size) return error_at(member.value, size.error().message);
    return size;
}

} // namespace galley
