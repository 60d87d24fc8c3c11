#include <galley/data/record.h>

#include <galley/core/text.h>
#include <galley/data/any_value.h>

#include "data/versions.h"

namespace galley {
namespace {

using Kind = TypeInfo::Kind;

/// Reads records into values of the very shape that they were written from.
struct ExactReader {
    ByteReader& in;
    std::span<const RecordAsset> assets;
    const std::optional<EntityMap>& map_entity;

    void copy(std::size_t size, void* to) const {
        if (const Bytes bytes = in.raw(size); !bytes.empty()) std::memcpy(to, bytes.data(), size);
    }

    void read(const TypeInfo& type, std::uint8_t* to) const;
    void read_items(const TypeInfo& type, void* container) const;
};

void ExactReader::read(const TypeInfo& type, std::uint8_t* to) const {
    if (type.packed) return copy(type.size, to);
    switch (type.kind) {
    case Kind::boolean: {
        const auto byte = in.value<std::uint8_t>();
        if (byte > 1) in.fail();
        return store(to, byte == 1);
    }
    case Kind::string: *reinterpret_cast<std::string*>(to) = in.text(); return;
    case Kind::asset: {
        const std::uint64_t number = in.varint();
        if (number > assets.size()) return in.fail();
        *reinterpret_cast<std::string*>(to) =
            number == 0 ? std::string_view() : assets[static_cast<std::size_t>(number - 1)].address;
        return;
    }
    case Kind::entity: {
        const auto entity = in.value<Entity>();
        return store(to, entity && map_entity ? (*map_entity)(entity) : entity);
    }
    case Kind::structure:
        if (type.fields.empty() && in.value<std::uint8_t>() != 0) in.fail();
        for (const FieldInfo& field : type.fields) read(*field.type, to + field.offset);
        return;
    default: return read_items(type, to);
    }
}

void ExactReader::read_items(const TypeInfo& type, void* container) const {
    const TypeInfo& item = *type.element;
    const std::size_t count = type.kind == Kind::array ? type.length : in.count();
    const std::size_t room = in.rest().size() / item.least_record_size;
    if (count > room || (type.kind == Kind::optional && count > 1)) return in.fail();

    auto* first = static_cast<std::uint8_t*>(type.items.resize(type, container, count));
    if (item.packed) return copy(count * item.size, first);
    for (std::size_t i = 0; i < count && in.ok(); ++i) read(item, first + i * item.size);
}

Error damaged(const TypeInfo& type) {
    return {ErrorCode::invalid, concat("a record of ", type.name, " is damaged")};
}

} // namespace

Result<void> RecordSchema::read(const TypeInfo& stored, ByteReader& in, const TypeInfo& wanted,
                                void* value, std::optional<EntityMap> map_entity) const {
    if (stored.signature == wanted.signature) {
        ExactReader{in, assets(), map_entity}.read(wanted, static_cast<std::uint8_t*>(value));
        if (!in.ok()) return damaged(stored);
        return {};
    }
    AnyValue as_written(stored);
    GALLEY_TRY(read(stored, in, stored, as_written.get(), map_entity));
    GALLEY_LET(const DataNode canonical, salvage(wanted, to_node(stored, as_written.get())));
    assign(wanted, canonical, value);
    return {};
}

Result<RecordView> RecordView::open(Bytes bytes) {
    ByteReader in(bytes);
    RecordView view;
    GALLEY_LET(view.schema_, RecordSchema::open(in.blob()));
    const std::uint64_t index = in.varint();
    if (!in.ok() || index >= view.schema_.types().size())
        return Error{ErrorCode::invalid, "the record names no type of its schema"};
    view.type_ = view.schema_.types()[static_cast<std::size_t>(index)];
    view.record_ = in.rest();

    AnyValue trial(*view.type_);
    GALLEY_TRY(view.schema_.read(*view.type_, in, *view.type_, trial.get()));
    if (!in.rest().empty()) return damaged(*view.type_);
    return view;
}

Result<void> RecordView::read(const TypeInfo& wanted, void* value) const {
    const std::string& name = type_->name;
    if (!wanted.answers_to(name)) {
        return Error{ErrorCode::wrong_type,
                     concat("it was asked for as ", wanted.name, ", and is ", name)};
    }
    ByteReader in(record_);
    return schema_.read(*type_, in, wanted, value);
}

DataNode RecordView::to_node() const {
    AnyValue value(*type_);
    [[maybe_unused]] const Result<void> done = read(*type_, value.get());
    assert(done && "open has read it once");
    return galley::to_node(*type_, value.get());
}

} // namespace galley
