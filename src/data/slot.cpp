#include "data/slot.h"

#include "data/scalars.h"

#include <galley/core/text.h>
#include <galley_internal/data/nearest.h>

#include <cmath>

namespace galley {
namespace {

using Kind = TypeInfo::Kind;

template <class Named>
std::vector<std::string_view> names_of(const std::vector<Named>& all) {
    std::vector<std::string_view> names;
    names.reserve(all.size());
    for (const Named& one : all) names.emplace_back(one.name);
    return names;
}

/// "a, b or c", each between `quote`s.
std::string listed(std::span<const std::string_view> words, char quote, std::string_view last) {
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (i != 0) text += i + 1 == words.size() ? last : ", ";
        text += concat(quote, words[i], quote);
    }
    return text;
}

/// `text`, cut between two characters if it would drown the message.
std::string excerpt(std::string_view text) {
    std::size_t end = 60;
    if (text.size() <= end) return std::string(text);
    while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
    return concat(text.substr(0, end), "...");
}

std::string shown(const DataNode& node) {
    if (const auto value = node.as_boolean()) return *value ? "true" : "false";
    if (const auto value = node.as_integer()) return concat(*value);
    if (const auto value = node.as_unsigned()) return concat(*value);
    if (const auto value = node.as_number()) return concat(*value);
    if (const auto value = node.as_string()) return concat('"', excerpt(*value), '"');
    if (node.is_array()) return concat("an array of ", counted(node.items().size(), "item"));
    return std::string(name_of(node.kind()));
}

std::string bound_text(double bound) {
    return is_whole(bound) ? concat(static_cast<std::int64_t>(bound)) : concat(bound);
}

std::string allowed_integers(const TypeInfo& type, NumberRange range) {
    const IntegerBounds bounds = bounds_of(type);
    const bool raised = range.min > static_cast<double>(bounds.min);
    const bool lowered = range.max < static_cast<double>(bounds.max);
    return concat("an integer from ", raised ? bound_text(range.min) : concat(bounds.min), " to ",
                  lowered ? bound_text(range.max) : concat(bounds.max));
}

std::string allowed_floats(const TypeInfo& type, NumberRange range) {
    const auto text = [&](double bound) {
        return bound_text(type.size == sizeof(float) ? widen(static_cast<float>(bound)) : bound);
    };
    if (std::isinf(range.min) && std::isinf(range.max)) return "a number";
    if (std::isinf(range.max)) return concat("a number of at least ", text(range.min));
    if (std::isinf(range.min)) return concat("a number of at most ", text(range.max));
    return concat("a number from ", text(range.min), " to ", text(range.max));
}

} // namespace

std::string Path::text() const {
    const std::string before = parent ? parent->text() : "";
    if (index) return concat(before, '[', *index, ']');
    return concat(before, before.empty() ? "" : ".", key);
}

Error mismatch(const Slot& slot, const DataNode& node) {
    const std::string path = slot.path.text();
    std::string message = concat(path.empty() ? "the value" : concat('\'', path, '\''), " must be ",
                                 allowed_values(slot.type, slot.range), ", not ", shown(node));
    if (const auto meant = nearest(node.as_string().value_or(""), names_of(slot.type.values))) {
        message += concat("; did you mean \"", *meant, "\"?");
    }
    const std::string_view only =
        node.items().size() == 1 ? node.items()[0].as_string().value_or("") : "";
    if (only.find(' ') != only.npos && slot.type.kind == Kind::array)
        message += "; put commas between the items";
    return {ErrorCode::invalid, std::move(message), node.position()};
}

Error unknown_key(const Slot& slot, const DataNode::Member& member) {
    const auto path_to = [&](std::string_view key) { return Path{&slot.path, key}.text(); };
    const std::vector<std::string_view> keys = names_of(slot.type.fields);
    std::string message = concat("unknown key '", path_to(excerpt(member.key)), '\'');
    if (const auto meant = nearest(member.key, keys)) {
        message += concat("; did you mean '", path_to(*meant), "'?");
    } else if (!keys.empty()) {
        message += concat("; expected ", listed(keys, '\'', " or "));
    }
    return {ErrorCode::invalid, std::move(message), member.key_position};
}

std::string allowed_values(const TypeInfo& type, NumberRange range) {
    switch (type.kind) {
    case Kind::boolean: return "true or false";
    case Kind::signed_integer:
    case Kind::unsigned_integer: return allowed_integers(type, range);
    case Kind::floating: return allowed_floats(type, range);
    case Kind::string: return "a string";
    case Kind::asset: return "the path of an asset";
    case Kind::entity: return "the id or name of an object";
    case Kind::enumeration: return listed(names_of(type.values), '"', " or ");
    case Kind::vector: return concat("an array (each ", allowed_values(*type.element, range), ')');
    case Kind::array:
        return concat("an array of ", counted(type.length, "item"), " (each ",
                      allowed_values(*type.element, range), ')');
    case Kind::optional: return allowed_values(*type.element, range);
    case Kind::structure: break;
    }
    return "an object";
}

} // namespace galley
