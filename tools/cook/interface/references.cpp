#include "cook/interface/references.h"

#include <galley/core/text.h>
#include <galley/data/any_value.h>
#include <galley/formats/data.h>

#include <algorithm>

namespace galley {
namespace {

/// Digits alone are no extension: `take 1.2#b.wav` is one name.
bool ends_in_extension(std::string_view path) {
    const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
    bool has_letter = false;
    for (; !path.empty() && path.back() != '.'; path.remove_suffix(1)) {
        has_letter |= is_letter(path.back());
        if (!is_letter(path.back()) && (path.back() < '0' || path.back() > '9')) return false;
    }
    return has_letter && !path.empty();
}

} // namespace

Reference split_reference(std::string_view text, Position position) {
    const bool is_address = text.starts_with(AssetUri::scheme);
    for (std::size_t at = text.find('#'); at != text.npos; at = text.find('#', at + 1)) {
        if (is_address || ends_in_extension(text.substr(0, at)))
            return {std::string(text.substr(0, at)), std::string(text.substr(at + 1)), position};
    }
    return {std::string(text), {}, position};
}

Reference find_reference(Context& context, std::string_view text, Position position) {
    Reference reference = split_reference(text, position);
    if (reference.path.starts_with(AssetUri::scheme)) return reference;
    std::optional<Found> found = context.find(reference.path);
    if (!found) return reference;
    if (!found->exact) {
        context.report({.severity = Severity::warning,
                        .position = position,
                        .message = concat("there is no ", reference.path, "; using ", found->path),
                        .help = "spell the path as it is on disk, relative to this file"});
    }
    reference.path = std::move(found->path);
    return reference;
}

Result<DataNode> resolve_asset(Context& context, const TypeInfo& type, const DataNode& text) {
    const std::string_view written = text.as_string().value_or("");
    if (std::ranges::any_of(written, [](unsigned char c) { return c < ' '; })) {
        return Error{ErrorCode::invalid,
                     concat('\'', printable(written), "' holds a control character\n",
                            "in double quotes, '\\' starts an escape; write '/' instead"),
                     text.position()};
    }
    const Reference reference = find_reference(context, written, text.position());
    GALLEY_LET(const AssetUri address, context.refer(reference, type.asset_type, type.edge));
    return address.text();
}

Result<void> emit_data(Context& context, std::string_view fragment, const TypeInfo& type,
                       const DataNode& fields) {
    const auto check = [](const TypeInfo& reference, const DataNode& text) -> Result<DataNode> {
        if (reference.kind == TypeInfo::Kind::asset) return text;
        return Error{ErrorCode::invalid, "only a prefab or a level has objects to refer to"};
    };
    GALLEY_LET(DataNode canonical, complete(type, fields, {.resolve = check}));
    const auto resolve = [&](const TypeInfo& reference, const DataNode& text) {
        if (reference.kind != TypeInfo::Kind::asset) return Result<DataNode>(text);
        return resolve_asset(context, reference, text);
    };
    GALLEY_TRY(resolve_references(type, canonical, resolve));

    AnyValue value(type);
    assign(type, canonical, value.get());
    context.emit(fragment, DataView::type().code, write_data(type, value.get()));
    return {};
}

Result<void> resolve_references(const TypeInfo& type, DataNode& canonical,
                                ReadOptions::Resolver resolve) {
    using Kind = TypeInfo::Kind;
    if (canonical.is_null()) return {};
    if (type.kind == Kind::optional) return resolve_references(*type.element, canonical, resolve);
    if ((type.kind == Kind::asset || type.kind == Kind::entity) && canonical != type.defaults &&
        canonical.as_string() != "") {
        GALLEY_LET(canonical, resolve(type, canonical));
    }
    for (DataNode& item : canonical.items())
        GALLEY_TRY(resolve_references(*type.element, item, resolve));
    for (const FieldInfo& field : type.fields) {
        if (DataNode* value = canonical.find(field.name))
            GALLEY_TRY(resolve_references(*field.type, *value, resolve));
    }
    return {};
}

} // namespace galley
