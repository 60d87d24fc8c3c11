// In memory, a run-time struct or array is laid out as C would lay it out, and a vector or an
// optional is a pointer and a count.
#include <galley/data/type_store.h>

#include <galley/core/text.h>
#include <galley/data/any_value.h>
#include <galley/data/type.h>

#include "data/storage.h"

#include <algorithm>
#include <set>

namespace galley {

struct TypeStore::Entry : TypeInfo {
    std::size_t depth = 0;
    std::optional<AnyValue> prototype = {}; ///< of a struct: new values are copies of it
};

namespace {

using Kind = TypeInfo::Kind;

constexpr std::size_t most_depth = 64;
constexpr std::size_t most_total_size = std::size_t{1} << 20;

struct HeapItems {
    void* first = nullptr;
    std::size_t count = 0;
};

/// Calls `visit(type, offset)` for each field of a struct or item of an array.
template <class Visit>
void for_each_part(const TypeInfo& type, Visit visit) {
    for (const FieldInfo& field : type.fields) visit(*field.type, field.offset);
    for (std::size_t i = 0; i < type.length; ++i) visit(*type.element, i * type.element->size);
}

/// Gives `items` new ones: copies of those at `from`, or defaults if that is null.
void* replace_items(const TypeInfo& item, HeapItems& items, std::size_t count, const void* from) {
    for (std::size_t i = 0; i < items.count; ++i)
        item.lifetime.destroy(item, advanced(items.first, i * item.size));
    free_values(item, items.first);
    items = {count == 0 ? nullptr : allocate_values(item, count), count};
    for (std::size_t offset = 0; offset < count * item.size; offset += item.size) {
        if (from) {
            item.lifetime.copy(item, advanced(items.first, offset), advanced(from, offset));
        } else {
            item.lifetime.construct(item, advanced(items.first, offset));
        }
    }
    return items.first;
}

constexpr TypeInfo::Lifetime heap_lifetime = {
    [](const TypeInfo&, void* at) { ::new (at) HeapItems(); },
    [](const TypeInfo& type, void* at, const void* from) {
        const auto& [first, count] = *static_cast<const HeapItems*>(from);
        replace_items(*type.element, *::new (at) HeapItems(), count, first);
    },
    [](const TypeInfo&, void* at, void* from) {
        ::new (at) HeapItems(std::exchange(*static_cast<HeapItems*>(from), {}));
    },
    [](const TypeInfo& type, void* at) {
        replace_items(*type.element, *static_cast<HeapItems*>(at), 0, nullptr);
    }};

constexpr TypeInfo::ItemAccess heap_access = {
    [](const TypeInfo&, const void* all) { return static_cast<const HeapItems*>(all)->count; },
    [](const TypeInfo&, const void* all) -> const void* {
        return static_cast<const HeapItems*>(all)->first;
    },
    [](const TypeInfo& type, void* all, std::size_t count) {
        return replace_items(*type.element, *static_cast<HeapItems*>(all), count, nullptr);
    }};

constexpr TypeInfo::ItemAccess array_access = {
    [](const TypeInfo& type, const void*) { return type.length; },
    [](const TypeInfo&, const void* all) { return all; },
    [](const TypeInfo&, void* all, std::size_t) { return all; }};

void copy_parts(const TypeInfo& type, void* at, const void* from) {
    if (type.plain) {
        std::memcpy(at, from, type.size);
        return;
    }
    for_each_part(type, [&](const TypeInfo& part, std::size_t offset) {
        part.lifetime.copy(part, advanced(at, offset), advanced(from, offset));
    });
}

void construct_parts(const TypeInfo& type, void* at) {
    if (const auto& prototype = static_cast<const TypeStore::Entry&>(type).prototype)
        return copy_parts(type, at, prototype->get());
    std::memset(at, 0, type.size);
    if (!type.values.empty()) std::memcpy(at, &type.values[0].value, type.size);
    for_each_part(type, [&](const TypeInfo& part, std::size_t offset) {
        part.lifetime.construct(part, advanced(at, offset));
    });
}

void move_parts(const TypeInfo& type, void* at, void* from) {
    if (type.plain) return copy_parts(type, at, from);
    for_each_part(type, [&](const TypeInfo& part, std::size_t offset) {
        part.lifetime.move(part, advanced(at, offset), advanced(from, offset));
    });
}

void destroy_parts(const TypeInfo& type, void* at) {
    if (type.plain) return;
    for_each_part(type, [&](const TypeInfo& part, std::size_t offset) {
        part.lifetime.destroy(part, advanced(at, offset));
    });
}

/// Of a struct, an array or an enum.
constexpr TypeInfo::Lifetime inline_lifetime = {construct_parts, copy_parts, move_parts,
                                                destroy_parts};

std::size_t depth_of(const TypeInfo& type);

std::size_t depth_of_parts(const TypeInfo& type) {
    std::size_t depth = type.element ? depth_of(*type.element) : 0;
    for (const FieldInfo& field : type.fields) depth = std::max(depth, depth_of(*field.type));
    return depth;
}

std::size_t depth_of(const TypeInfo& type) {
    const auto construct = type.lifetime.construct;
    if (construct == inline_lifetime.construct || construct == heap_lifetime.construct)
        return static_cast<const TypeStore::Entry&>(type).depth;
    return depth_of_parts(type) + 1;
}

TypeInfo heap_container(Kind kind, const TypeInfo& item) {
    return {.kind = kind,
            .size = sizeof(HeapItems),
            .alignment = alignof(HeapItems),
            .lifetime = heap_lifetime,
            .element = &item,
            .items = heap_access};
}

Error too_large() {
    return {ErrorCode::limit, concat("these types take more than ", size_text(most_total_size))};
}

Error invalid(std::string message) {
    return {ErrorCode::invalid, std::move(message)};
}

std::size_t aligned(std::size_t offset, std::size_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

/// Gives the struct `type` its offsets, size and alignment.
Result<void> lay_out(TypeInfo& type) {
    std::set<std::string_view> names = {version_key};
    type.size = 0;
    type.alignment = 1;
    type.plain = true;
    for (FieldInfo& field : type.fields) {
        if (!field.type) return invalid(concat("the field '", field.name, "' has no type"));
        if (!names.insert(field.name).second)
            return invalid(concat("the name '", field.name, "' is taken in ", type.name));
        field.offset = aligned(type.size, field.type->alignment);
        type.size = field.offset + field.type->size;
        type.alignment = std::max(type.alignment, field.type->alignment);
        type.plain &= field.type->plain;
    }
    type.size = aligned(std::max<std::size_t>(type.size, 1), type.alignment);
    if (type.size > most_total_size) return too_large();
    return {};
}

} // namespace

TypeStore::TypeStore() = default;
TypeStore::TypeStore(TypeStore&& other) noexcept = default;

TypeStore& TypeStore::operator=(TypeStore&& other) noexcept {
    std::swap(entries_, other.entries_);
    std::swap(total_size_, other.total_size_);
    return *this;
}

TypeStore::~TypeStore() {
    while (!entries_.empty()) entries_.pop_back(); // a prototype needs the types before it
}

Result<TypeStore::Entry*> TypeStore::add(TypeInfo type) {
    const std::size_t depth = depth_of_parts(type) + 1;
    if (depth > most_depth)
        return Error{ErrorCode::limit, concat("types nest more than ", most_depth, " deep")};
    if (type.size > most_total_size - total_size_) return too_large();
    total_size_ += type.size;
    entries_.push_back(std::make_unique<Entry>(Entry{finish_type(std::move(type)), depth}));
    return entries_.back().get();
}

Result<const TypeInfo*> TypeStore::vector_of(const TypeInfo& item) {
    GALLEY_LET(const TypeInfo* type, add(heap_container(Kind::vector, item)));
    return type;
}

Result<const TypeInfo*> TypeStore::optional_of(const TypeInfo& item) {
    if (item.kind == Kind::optional || item.kind == Kind::entity)
        return invalid(concat(item.name, " can be null already"));
    GALLEY_LET(const TypeInfo* type, add(heap_container(Kind::optional, item)));
    return type;
}

Result<const TypeInfo*> TypeStore::array_of(const TypeInfo& item, std::size_t length) {
    if (length == 0) return invalid("an array needs at least one item");
    if (length > most_total_size / item.size) return too_large();
    GALLEY_LET(const TypeInfo* type, add({.kind = Kind::array,
                                          .size = item.size * length,
                                          .alignment = item.alignment,
                                          .plain = item.plain,
                                          .lifetime = inline_lifetime,
                                          .element = &item,
                                          .length = length,
                                          .items = array_access}));
    return type;
}

Result<const TypeInfo*> TypeStore::asset(TypeCode type, EdgeKind edge) {
    TypeInfo outline = type_of<AssetRef<void>>();
    outline.asset_type = type;
    outline.edge = edge;
    GALLEY_LET(const TypeInfo* added, add(std::move(outline)));
    return added;
}

Result<const TypeInfo*> TypeStore::enumeration(std::string name, const TypeInfo& integer,
                                               std::vector<EnumValue> values) {
    if (integer.kind != Kind::signed_integer && integer.kind != Kind::unsigned_integer)
        return invalid(concat("the enum ", name, " needs an integer, not ", integer.name));
    GALLEY_LET(const TypeInfo* type, add({.kind = Kind::enumeration,
                                          .name = std::move(name),
                                          .size = integer.size,
                                          .alignment = integer.alignment,
                                          .plain = true,
                                          .lifetime = inline_lifetime,
                                          .values = std::move(values),
                                          .element = &integer}));
    return type;
}

Result<const TypeInfo*> TypeStore::structure(TypeInfo outline) {
    TypeInfo type = {.name = std::move(outline.name),
                     .lifetime = inline_lifetime,
                     .fields = std::move(outline.fields),
                     .former_names = std::move(outline.former_names),
                     .version = outline.previous ? outline.previous->version + 1 : outline.version,
                     .previous = outline.previous,
                     .migrate = outline.migrate,
                     .migrator = outline.migrator};
    if (type.version == 0) return invalid("versions count from 1");
    GALLEY_TRY(lay_out(type));

    std::vector<std::size_t> with_own_default;
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
        FieldInfo& field = type.fields[i];
        if (field.default_value.is_null()) {
            field.default_value = field.type->defaults;
        } else {
            GALLEY_LET(field.default_value, complete(*field.type, field.default_value, field.name));
            with_own_default.push_back(i);
        }
    }

    GALLEY_LET(Entry* const entry, add(std::move(type)));
    AnyValue prototype(*entry);
    for (const std::size_t index : with_own_default) {
        const FieldInfo& field = entry->fields[index];
        assign(*field.type, field.default_value, advanced(prototype.get(), field.offset));
    }
    entry->prototype = std::move(prototype);
    return entry;
}

} // namespace galley
