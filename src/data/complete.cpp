// The one place where a document is checked against a type, whatever its syntax was.
#include <galley/data/type.h>

#include <galley/core/text.h>
#include <galley_internal/data/read_options.h>

#include "data/scalars.h"
#include "data/slot.h"
#include "data/versions.h"

#include <cmath>

namespace galley {
namespace {

using Kind = TypeInfo::Kind;

bool within(NumberRange range, double value) {
    return value >= range.min && value <= range.max; // never for NaN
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

/// The version of the struct of `slot` in which `node` is written.
Result<const TypeInfo*> version_of(const Slot& slot, const DataNode& node) {
    const DataNode* given = node.find(version_key);
    if (const TypeInfo* version = find_version(slot.type, given ? given->as_number() : 1))
        return version;
    if (!given) return &slot.type; // one that was read from a record, which has no history
    if (given->as_unsigned() > slot.type.version) {
        return Error{ErrorCode::unsupported,
                     concat("this is version ", *given->as_unsigned(), " of ", slot.type.name,
                            ", and this program knows it up to version ", slot.type.version),
                     given->position()};
    }
    const NumberRange known = {1, static_cast<double>(slot.type.version)};
    const Path path = {&slot.path, version_key};
    return mismatch({type_of<std::uint32_t>(), known, *given, path}, *given);
}

/// One walk of a document.
class Completion {
public:
    enum class Mistakes : std::uint8_t { refused, dropped };

    Completion(const ReadOptions& options, Mistakes mistakes)
        : options_(options), forgiving_(mistakes == Mistakes::dropped) {}

    Result<DataNode> complete(const Slot& slot, const DataNode& node) {
        Result<DataNode> completed = value(slot, node);
        if (completed) completed->set_position(node.position());
        if (completed || completed.error().position != Position()) return completed;
        // What a resolver refuses or a migration has made has no place of its own.
        return Error{completed.error().code, completed.error().message, node.position()};
    }

private:
    Result<DataNode> value(const Slot& slot, const DataNode& node);
    Result<DataNode> items(const Slot& slot, const DataNode& node);
    Result<DataNode> structure(const Slot& slot, const DataNode& node);
    Result<DataNode> fields(const Slot& slot, const DataNode& node);
    Result<DataNode> migrated(const Slot& slot, const TypeInfo& written, const DataNode& node);
    Result<DataNode> reference(const Slot& slot, const DataNode& node);

    const ReadOptions& options_;
    bool forgiving_;

    /// While an older version is checked: references stay as they are written, and an override
    /// stays as sparse as it is.
    bool migrating_ = false;
};

Result<DataNode> Completion::value(const Slot& slot, const DataNode& node) {
    switch (slot.type.kind) {
    case Kind::structure: return structure(slot, node);
    case Kind::vector:
    case Kind::array: return items(slot, node);
    case Kind::asset:
    case Kind::entity: return reference(slot, node);
    case Kind::optional: {
        if (node.is_null()) return node;
        const TypeInfo& element = *slot.type.element;
        const DataNode& defaults = slot.defaults.is_null() ? element.defaults : slot.defaults;
        return complete({element, slot.range, defaults, slot.path, slot.overrides}, node);
    }
    default:
        if (std::optional<DataNode> scalar = canonical_scalar(slot, node))
            return *std::move(scalar);
        return mismatch(slot, node);
    }
}

Result<DataNode> Completion::items(const Slot& slot, const DataNode& node) {
    const bool fixed = slot.type.kind == Kind::array;
    const std::span<const DataNode> given = node.items();
    if (!node.is_array() || (fixed && given.size() != slot.type.length))
        return mismatch(slot, node);

    const TypeInfo& element = *slot.type.element;
    std::vector<DataNode> completed(given.size());
    for (std::size_t i = 0; i < given.size(); ++i) {
        const DataNode& defaults = fixed ? slot.defaults.items()[i] : element.defaults;
        const Path path = {.parent = &slot.path, .index = i};
        GALLEY_LET(
            completed[i],
            complete({element, slot.range, defaults, path, fixed && slot.overrides}, given[i]));
    }
    return DataNode::array(std::move(completed));
}

Result<DataNode> Completion::structure(const Slot& slot, const DataNode& node) {
    if (!node.is_object()) return mismatch(slot, node);
    GALLEY_LET(const TypeInfo* written, version_of(slot, node));
    if (written == &slot.type) return fields(slot, node);

    const bool was_migrating = std::exchange(migrating_, true);
    Result<DataNode> current = migrated(slot, *written, node);
    migrating_ = was_migrating;
    if (current) return fields(slot, *current);

    Error error = std::move(current).error();
    if (!node.find(version_key)) {
        error.message += concat("\nwithout '", version_key, "', this is read as version 1 of ",
                                slot.type.name, "; the latest is ", slot.type.version);
    }
    return error;
}

Result<DataNode> Completion::fields(const Slot& slot, const DataNode& node) {
    DataNode completed = slot.overrides && migrating_ ? DataNode::object() : slot.defaults;
    if (slot.type.version != 1) completed.set(std::string(version_key), slot.type.version);

    // Going by the document's order reports the first of its mistakes.
    for (const DataNode::Member& member : node.members()) {
        if (member.key == version_key) continue;
        const FieldInfo* field = slot.type.field(member.key);
        if (!field) {
            if (forgiving_) continue;
            if (!options_.keep_unknown) return unknown_key(slot, member);
            completed.set(member.key, member.value, member.key_position);
            continue;
        }
        const Path path = {&slot.path, member.key};
        if (field->name != member.key && node.find(field->name)) {
            if (forgiving_) continue;
            return Error{ErrorCode::invalid,
                         concat('\'', path.text(), "' is the former name of '", field->name,
                                "', which is given too"),
                         member.key_position};
        }
        const DataNode& preset = *slot.defaults.find(field->name);
        Result<DataNode> given =
            complete({*field->type, field->range, preset, path, slot.overrides}, member.value);
        if (given) {
            completed.set(field->name, *std::move(given), member.key_position);
        } else if (!forgiving_ || given.error().code == ErrorCode::unsupported) {
            return given;
        }
    }
    return completed;
}

/// `node`, which is of the version `written`, as a document of the version of `slot`.
Result<DataNode> Completion::migrated(const Slot& slot, const TypeInfo& written,
                                      const DataNode& node) {
    const TypeInfo& previous = *slot.type.previous;
    const Slot before = {previous, {}, previous.defaults, slot.path, slot.overrides};
    DataNode older = node;
    if (&previous != &written) {
        GALLEY_LET(older, migrated(before, written, node));
    }
    for (const DataNode::Member& member : older.members()) {
        // Kept as unknown, it would be taken for a field afterwards, or be overwritten.
        const bool is_premature = !previous.field(member.key) && slot.type.field(member.key);
        if (is_premature && !forgiving_) return unknown_key(before, member);
    }
    GALLEY_LET(DataNode current, fields(before, older));
    migrate_fields(slot.type, current);
    current.set_position(node.position());
    return current;
}

Result<DataNode> Completion::reference(const Slot& slot, const DataNode& node) {
    if (node.is_null() || node.as_string() == "") return slot.type.defaults;
    const bool is_asset = slot.type.kind == Kind::asset;
    if (!node.as_string()) {
        // In a document that names its entities, a number would point at a stranger.
        const bool is_id = node.as_unsigned().value_or(Entity().id) < Entity().id;
        if (is_asset || options_.resolve || !is_id) return mismatch(slot, node);
        return node;
    }
    if (!options_.resolve) return is_asset ? Result<DataNode>(node) : mismatch(slot, node);
    return migrating_ ? node : (*options_.resolve)(slot.type, node);
}

} // namespace

Result<DataNode> complete(const TypeInfo& type, const DataNode& partial,
                          const ReadOptions& options) {
    const DataNode& defaults = options.base ? *options.base : type.defaults;
    const Path path = {.key = options.path};
    return Completion(options, Completion::Mistakes::refused)
        .complete({type, {}, defaults, path, options.base != nullptr}, partial);
}

Result<DataNode> complete(const TypeInfo& type, const DataNode& partial, std::string_view path) {
    return complete(type, partial, ReadOptions{.path = path});
}

Result<DataNode> salvage(const TypeInfo& type, const DataNode& stored) {
    return Completion({}, Completion::Mistakes::dropped)
        .complete({type, {}, type.defaults, {}}, stored);
}

} // namespace galley
