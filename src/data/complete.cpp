// The one place where a document is checked against a type, whatever its syntax was.
#include <galley/data/type_info.h>

#include <galley/core/text.h>
#include <galley/data/nearest.h>

#include "data/scalars.h"

#include <algorithm>
#include <cmath>

namespace galley {
namespace {

using Kind = TypeInfo::Kind;

/// The way from the root to a value, as a chain on the stack: only an error pays for its text.
struct Path {
    const Path* parent = nullptr;
    std::string_view key = {};
    std::optional<std::size_t> index = {};

    [[nodiscard]] std::string text() const {
        const std::string before = parent ? parent->text() : "";
        if (index) return concat(before, '[', *index, ']');
        return concat(before, before.empty() ? "" : ".", key);
    }
};

/// What is expected at one place of a document.
struct Slot {
    const TypeInfo& type;
    NumberRange range;
    const DataNode& defaults; ///< for the fields that a struct leaves out
    const Path& path;
};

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

Error mismatch(const Slot& slot, const DataNode& node) {
    const std::string path = slot.path.text();
    std::string message = concat(path.empty() ? "the value" : concat('\'', path, '\''), " must be ",
                                 allowed_values(slot.type, slot.range), ", not ", shown(node));
    if (const auto meant = nearest(node.as_string().value_or(""), names_of(slot.type.values))) {
        message += concat("; did you mean \"", *meant, "\"?");
    }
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

struct IntegerBounds {
    std::int64_t min;
    std::uint64_t max;
};

IntegerBounds bounds_of(const TypeInfo& type) {
    const std::uint64_t ones = ~std::uint64_t{0} >> (64 - 8 * type.size);
    if (type.kind == Kind::unsigned_integer) return {0, ones};
    return {-static_cast<std::int64_t>(ones / 2) - 1, ones / 2};
}

bool within(NumberRange range, double value) {
    return value >= range.min && value <= range.max; // never for NaN
}

/// Whether `value` is a whole number, and small enough that no digit was lost in reading it.
bool is_whole(double value) {
    return std::abs(value) < 0x1p53 && std::trunc(value) == value;
}

std::string bound_text(double bound) {
    return is_whole(bound) ? concat(static_cast<std::int64_t>(bound)) : concat(bound);
}

std::optional<DataNode> canonical_integer(const Slot& slot, const DataNode& node) {
    const std::optional<double> number = node.as_number();
    if (!number || !within(slot.range, *number)) return std::nullopt;
    if (node.kind() == DataNode::Kind::floating) {
        // Many programs that write JSON have only floats, and write 4.0 for 4.
        if (!is_whole(*number)) return std::nullopt;
        return canonical_integer(slot, static_cast<std::int64_t>(*number));
    }
    const IntegerBounds bounds = bounds_of(slot.type);
    const bool fits = *number < 0 ? node.as_integer() >= bounds.min //
                                  : node.as_unsigned() <= bounds.max;
    return fits ? std::optional(node) : std::nullopt;
}

std::optional<DataNode> canonical_float(const Slot& slot, const DataNode& node) {
    const std::optional<double> number = node.as_number();
    if (!number) return std::nullopt;
    if (slot.type.size == sizeof(double)) {
        return within(slot.range, *number) ? std::optional<DataNode>(*number) : std::nullopt;
    }
    // The range is narrowed too, so that 0.1 lies within a bound of 0.1 or of 0.1f.
    const auto narrow = static_cast<float>(*number);
    const NumberRange range = {static_cast<float>(slot.range.min),
                               static_cast<float>(slot.range.max)};
    if (!within(range, narrow) || std::isinf(narrow) != std::isinf(*number)) return std::nullopt;
    return widen(narrow);
}

std::optional<DataNode> canonical_scalar(const Slot& slot, const DataNode& node) {
    switch (slot.type.kind) {
    case Kind::boolean: return node.as_boolean();
    case Kind::string: return node.as_string();
    case Kind::floating: return canonical_float(slot, node);
    case Kind::enumeration: {
        const EnumValue* known =
            node.as_string() ? find_word(slot.type, *node.as_string()) : nullptr;
        if (!known) return std::nullopt;
        return find_value(slot.type, known->value)->name;
    }
    default: return canonical_integer(slot, node);
    }
}

Result<DataNode> complete_slot(const Slot& slot, const DataNode& node);

Result<DataNode> complete_items(const Slot& slot, const DataNode& node) {
    const bool fixed = slot.type.kind == Kind::array;
    const std::span<const DataNode> items = node.items();
    if (!node.is_array() || (fixed && items.size() != slot.type.length))
        return mismatch(slot, node);

    const TypeInfo& element = *slot.type.element;
    std::vector<DataNode> completed(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
        const DataNode& defaults = fixed ? slot.defaults.items()[i] : element.defaults;
        const Path path = {.parent = &slot.path, .index = i};
        GALLEY_LET(completed[i], complete_slot({element, slot.range, defaults, path}, items[i]));
    }
    return DataNode::array(std::move(completed));
}

Result<DataNode> complete_fields(const Slot& slot, const DataNode& node) {
    if (!node.is_object()) return mismatch(slot, node);

    // Going by the document's order reports the first of its mistakes.
    DataNode completed = slot.defaults;
    for (const DataNode::Member& member : node.members()) {
        const DataNode::Member* preset = slot.defaults.find_member(member.key);
        if (!preset) return unknown_key(slot, member);
        const auto index = static_cast<std::size_t>(preset - slot.defaults.members().data());
        const FieldInfo& field = slot.type.fields[index];
        const Path path = {&slot.path, field.name};
        GALLEY_LET(DataNode value,
                   complete_slot({*field.type, field.range, preset->value, path}, member.value));
        completed.set(field.name, std::move(value), member.key_position);
    }
    return completed;
}

Result<DataNode> complete_value(const Slot& slot, const DataNode& node) {
    switch (slot.type.kind) {
    case Kind::structure: return complete_fields(slot, node);
    case Kind::vector:
    case Kind::array: return complete_items(slot, node);
    case Kind::optional: {
        if (node.is_null()) return node;
        const TypeInfo& element = *slot.type.element;
        const DataNode& defaults = slot.defaults.is_null() ? element.defaults : slot.defaults;
        return complete_slot({element, slot.range, defaults, slot.path}, node);
    }
    default:
        if (std::optional<DataNode> scalar = canonical_scalar(slot, node))
            return *std::move(scalar);
        return mismatch(slot, node);
    }
}

Result<DataNode> complete_slot(const Slot& slot, const DataNode& node) {
    Result<DataNode> completed = complete_value(slot, node);
    if (completed) completed->set_position(node.position());
    return completed;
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

Result<DataNode> complete(const TypeInfo& type, const DataNode& partial, std::string_view path) {
    return complete_slot({type, {}, type.defaults, Path{.key = path}}, partial);
}

std::string allowed_values(const TypeInfo& type, NumberRange range) {
    switch (type.kind) {
    case Kind::boolean: return "true or false";
    case Kind::signed_integer:
    case Kind::unsigned_integer: return allowed_integers(type, range);
    case Kind::floating: return allowed_floats(type, range);
    case Kind::string: return "a string";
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
