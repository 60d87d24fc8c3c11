// Makes run-time types of a schema's entries, so that a stale record is read by the same code as a
// fresh one. Signatures are worked out again and not stored: they cannot lie about the layout.
#include <galley/data/record.h>

#include <galley/data/type.h>
#include <galley/data/type_store.h>

namespace galley {

struct RecordSchema::State {
    Result<const TypeInfo*> read_type(ByteReader& in);
    Result<const TypeInfo*> read_enumeration(ByteReader& in);
    Result<const TypeInfo*> read_structure(ByteReader& in);
    Result<const TypeInfo*> earlier_type(ByteReader& in) const;

    TypeStore store;
    std::vector<const TypeInfo*> types;
    std::vector<RecordAsset> assets;
};

namespace {

using Kind = TypeInfo::Kind;

Error damaged() {
    return {ErrorCode::invalid, "the records' schema is damaged"};
}

/// The one of `Numbers` that has `size` bytes.
template <class... Numbers>
Result<const TypeInfo*> number_of_size(std::uint64_t size) {
    for (const TypeInfo* type : {&type_of<Numbers>()...}) {
        if (type->size == size) return type;
    }
    return damaged();
}

EdgeKind read_edge(ByteReader& in) {
    const auto edge = in.value<EdgeKind>();
    if (edge > EdgeKind::client_only) in.fail();
    return edge;
}

} // namespace

Result<const TypeInfo*> RecordSchema::State::earlier_type(ByteReader& in) const {
    const std::uint64_t index = in.varint();
    if (!in.ok() || index >= types.size()) return damaged();
    return types[static_cast<std::size_t>(index)];
}

Result<const TypeInfo*> RecordSchema::State::read_enumeration(ByteReader& in) {
    const std::string_view name = in.text();
    GALLEY_LET(const TypeInfo* integer, earlier_type(in));
    std::vector<EnumValue> values;
    for (std::size_t left = in.count(); left > 0 && in.ok(); --left)
        values.push_back({std::string(in.text()), in.value<std::int64_t>()});
    return store.enumeration(std::string(name), *integer, std::move(values));
}

Result<const TypeInfo*> RecordSchema::State::read_structure(ByteReader& in) {
    TypeInfo outline = {.name = std::string(in.text())};
    const std::uint64_t version = in.varint();
    if (!std::in_range<std::uint32_t>(version)) return damaged();
    outline.version = static_cast<std::uint32_t>(version);
    for (std::size_t left = in.count(); left > 0; --left) {
        FieldInfo& field = outline.fields.emplace_back();
        field.name = in.text();
        GALLEY_LET(field.type, earlier_type(in));
    }
    return store.structure(std::move(outline));
}

Result<const TypeInfo*> RecordSchema::State::read_type(ByteReader& in) {
    const auto kind = in.value<Kind>();
    switch (kind) {
    case Kind::boolean: return &type_of<bool>();
    case Kind::string: return &type_of<std::string>();
    case Kind::entity: return &type_of<Entity>();
    case Kind::floating: return number_of_size<float, double>(in.varint());
    case Kind::signed_integer:
        return number_of_size<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(in.varint());
    case Kind::unsigned_integer:
        return number_of_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(
            in.varint());
    case Kind::enumeration: return read_enumeration(in);
    case Kind::structure: return read_structure(in);
    case Kind::asset: {
        const auto code = in.value<TypeCode>();
        return store.asset(code, read_edge(in));
    }
    case Kind::vector:
    case Kind::optional:
    case Kind::array: {
        GALLEY_LET(const TypeInfo* item, earlier_type(in));
        if (kind == Kind::vector) return store.vector_of(*item);
        if (kind == Kind::optional) return store.optional_of(*item);
        return store.array_of(*item, static_cast<std::size_t>(in.varint()));
    }
    }
    return damaged();
}

Result<RecordSchema> RecordSchema::open(Bytes schema) {
    auto state = std::make_shared<State>();
    ByteReader in(schema);
    for (std::size_t left = in.count(); left > 0 && in.ok(); --left) {
        GALLEY_LET(const TypeInfo* type, state->read_type(in));
        state->types.push_back(type);
    }
    for (std::size_t left = in.count(); left > 0 && in.ok(); --left)
        state->assets.push_back({in.text(), in.value<TypeCode>(), read_edge(in)});
    if (!in.ok() || !in.rest().empty()) return damaged();

    RecordSchema opened;
    opened.state_ = std::move(state);
    return opened;
}

std::span<const TypeInfo* const> RecordSchema::types() const {
    return state_ ? state_->types : std::span<const TypeInfo* const>();
}

std::span<const RecordAsset> RecordSchema::assets() const {
    return state_ ? state_->assets : std::span<const RecordAsset>();
}

} // namespace galley
