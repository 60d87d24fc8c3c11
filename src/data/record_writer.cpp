#include <galley/data/record.h>

#include <map>
#include <unordered_map>

namespace galley {
namespace {

using Kind = TypeInfo::Kind;

} // namespace

struct RecordWriter::State {
    // Types are told apart by their entries, so a declared one and its run-time twin share one.
    std::unordered_map<const TypeInfo*, std::uint32_t> index_of_type;
    std::map<std::string, std::uint32_t> index_of_entry;
    Buffer type_entries;

    std::unordered_map<std::string, std::uint32_t> index_of_asset;
    std::vector<RecordAsset> assets; ///< they point into the keys of `index_of_asset`
    std::string asset_key;           ///< kept for its memory
};

RecordWriter::RecordWriter() : state_(std::make_unique<State>()) {}
RecordWriter::~RecordWriter() = default;

std::uint32_t RecordWriter::add_type(const TypeInfo& type) {
    if (const auto known = state_->index_of_type.find(&type); known != state_->index_of_type.end())
        return known->second;

    Buffer entry;
    ByteWriter out(entry);
    out.value(type.kind);
    if (type.kind == Kind::enumeration || type.kind == Kind::structure) out.text(type.name);
    if (type.element) out.varint(add_type(*type.element));
    switch (type.kind) {
    case Kind::signed_integer:
    case Kind::unsigned_integer:
    case Kind::floating: out.varint(type.size); break;
    case Kind::array: out.varint(type.length); break;
    case Kind::asset:
        out.value(type.asset_type);
        out.value(type.edge);
        break;
    case Kind::enumeration:
        out.varint(type.values.size());
        for (const EnumValue& value : type.values) {
            out.text(value.name);
            out.value(value.value);
        }
        break;
    case Kind::structure:
        out.varint(type.version);
        out.varint(type.fields.size());
        for (const FieldInfo& field : type.fields) {
            out.text(field.name);
            out.varint(add_type(*field.type));
        }
        break;
    default: break;
    }

    const auto next = static_cast<std::uint32_t>(state_->index_of_entry.size());
    const auto [place, is_new] = state_->index_of_entry.emplace(text_of(entry), next);
    if (is_new) ByteWriter(state_->type_entries).raw(entry);
    return state_->index_of_type[&type] = place->second;
}

std::uint32_t RecordWriter::add_asset(const RecordAsset& asset) {
    std::string& key = state_->asset_key;
    key.assign(asset.address).append(asset.type.text()).push_back(static_cast<char>(asset.kind));
    const auto next = static_cast<std::uint32_t>(state_->assets.size());
    const auto [place, is_new] = state_->index_of_asset.try_emplace(key, next);
    if (is_new) {
        const std::string_view address(place->first.data(), asset.address.size());
        state_->assets.push_back({address, asset.type, asset.kind});
    }
    return place->second;
}

void RecordWriter::write(const TypeInfo& type, const void* value, Buffer& out,
                         std::optional<EntityMap> map_entity) {
    ByteWriter writer(out);
    const auto* bytes = static_cast<const std::uint8_t*>(value);
    if (type.packed || type.kind == Kind::boolean) return writer.raw({bytes, type.size});
    switch (type.kind) {
    case Kind::string: return writer.text(*static_cast<const std::string*>(value));
    case Kind::asset: {
        const auto& address = *static_cast<const std::string*>(value);
        if (address.empty()) return writer.varint(0);
        return writer.varint(std::uint64_t{add_asset({address, type.asset_type, type.edge})} + 1);
    }
    case Kind::entity: {
        const auto entity = load<Entity>(bytes);
        return writer.value(entity && map_entity ? (*map_entity)(entity) : entity);
    }
    case Kind::structure:
        if (type.fields.empty()) writer.varint(0);
        for (const FieldInfo& field : type.fields)
            write(*field.type, bytes + field.offset, out, map_entity);
        return;
    default: break;
    }

    const TypeInfo& item = *type.element;
    const std::size_t count = type.items.count(type, value);
    const auto* first = static_cast<const std::uint8_t*>(type.items.first(type, value));
    if (type.kind != Kind::array) writer.varint(count);
    if (item.packed) return writer.raw({first, count * item.size});
    for (std::size_t i = 0; i < count; ++i) write(item, first + i * item.size, out, map_entity);
}

std::span<const RecordAsset> RecordWriter::assets() const {
    return state_->assets;
}

Buffer RecordWriter::schema() const {
    Buffer schema;
    ByteWriter out(schema);
    out.varint(state_->index_of_entry.size());
    out.raw(state_->type_entries);
    out.varint(state_->assets.size());
    for (const RecordAsset& asset : state_->assets) {
        out.text(asset.address);
        out.value(asset.type);
        out.value(asset.kind);
    }
    return schema;
}

Buffer to_record(const TypeInfo& type, const void* value) {
    RecordWriter writer;
    Buffer record;
    ByteWriter(record).varint(writer.add_type(type));
    writer.write(type, value, record);

    Buffer whole;
    ByteWriter out(whole);
    out.blob(writer.schema());
    out.raw(record);
    return whole;
}

} // namespace galley
