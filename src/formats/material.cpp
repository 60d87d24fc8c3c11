#include <galley/formats/material.h>

#include "formats/material_records.h"

namespace galley {

void records::describe(StructType<StateRecord>& type) {
    type.field("blend", &StateRecord::blend, {})
        .field("cull", &StateRecord::cull, {})
        .field("depth_test", &StateRecord::depth_test, {})
        .field("depth_write", &StateRecord::depth_write, {})
        .field("depth_bias", &StateRecord::depth_bias, {});
}

void records::describe(StructType<FlagRecord>& type) {
    type.field("name", &FlagRecord::name, {}).field("value", &FlagRecord::value, {});
}

records::StateRecord records::record_of(const RenderState& state) {
    return {static_cast<std::uint8_t>(state.blend), static_cast<std::uint8_t>(state.cull),
            static_cast<std::uint8_t>(state.depth_test), state.depth_write, state.depth_bias};
}

Result<RenderState> records::read_state(const ChunkView& chunks) {
    GALLEY_LET(const auto record, head_of<StateRecord>(chunks, "STAT", "material"));
    const RenderState state = {Blend{record.blend}, Cull{record.cull}, DepthTest{record.depth_test},
                               record.depth_write != 0, record.depth_bias};
    if (state.blend > Blend::multiply || state.cull > Cull::none ||
        state.depth_test > DepthTest::always) {
        return damaged("material", "its render state is unknown");
    }
    return state;
}

Buffer records::write_flags(std::span<const MaterialFlag> flags, Buffer& text) {
    Buffer chunk;
    for (const auto& [name, value] : flags) {
        ByteWriter(chunk).value(
            FlagRecord{TextRun::append(text, name), TextRun::append(text, value)});
    }
    return chunk;
}

Result<Bytes> records::read_flags(const ChunkView& chunks, Bytes text) {
    GALLEY_LET(const auto flags, chunks.array<FlagRecord>("FLAG"));
    for (const auto& [name, value] : flags) {
        if (!name.within(text) || !value.within(text))
            return damaged("material", "a flag is malformed");
    }
    return bytes_of(flags);
}

MaterialFlag records::flag_at(Bytes flags, Bytes text, std::size_t index) {
    const auto record = record_at<FlagRecord>(flags, index);
    return {record.name.in(text), record.value.in(text)};
}

namespace {

using namespace records;

/// In place of a sampler's set, or of an offset.
constexpr std::uint32_t absent = 0xFFFFFFFF;

using BindingRecord = std::array<std::uint32_t, 2>;

struct BufferRecord {
    BindingRecord binding = {};
    std::uint32_t size = 0;
};

struct MemberRecord {
    TextRun name;
    std::uint32_t offset = 0;
    Float2 range = {};
    std::uint8_t type = 0;
    std::uint8_t is_color = 0;
    std::uint16_t components = 0;
};

struct TextureRecord {
    TextRun name;
    TextRun role;
    std::uint32_t dimension = 0;
    BindingRecord texture = {};
    BindingRecord sampler = {};
    std::uint32_t uv_offset = 0;
};

static_assert(sizeof(BufferRecord) == 12 && sizeof(MemberRecord) == 24 &&
              sizeof(TextureRecord) == 40);

struct Records {
    BufferRecord head;
    StateRecord state;
    FlagRecord flag;
    TextRun shader;
    MemberRecord parameter;
    TextureRecord slot;
};

void describe(StructType<BufferRecord>& type) {
    type.field("binding", &BufferRecord::binding, {}).field("size", &BufferRecord::size, {});
}

void describe(StructType<MemberRecord>& type) {
    type.field("name", &MemberRecord::name, {})
        .field("offset", &MemberRecord::offset, {})
        .field("range", &MemberRecord::range, {})
        .field("type", &MemberRecord::type, {})
        .field("is_color", &MemberRecord::is_color, {})
        .field("components", &MemberRecord::components, {});
}

void describe(StructType<TextureRecord>& type) {
    type.field("name", &TextureRecord::name, {})
        .field("role", &TextureRecord::role, {})
        .field("dimension", &TextureRecord::dimension, {})
        .field("texture", &TextureRecord::texture, {})
        .field("sampler", &TextureRecord::sampler, {})
        .field("uv_offset", &TextureRecord::uv_offset, {});
}

void describe(StructType<Records>& type) {
    type.field("MTRL", &Records::head, {})
        .field("STAT", &Records::state, {})
        .field("FLAG", &Records::flag, {})
        .field("SHDR", &Records::shader, {})
        .field("PARM", &Records::parameter, {})
        .field("SLOT", &Records::slot, {});
}

bool is_sound(const MemberRecord& record, Bytes text, std::uint32_t buffer_size) {
    return record.name.within(text) && ParameterType{record.type} <= ParameterType::boolean &&
           record.components >= 1 && record.components <= 4 &&
           fits(record.offset, sizeof(float) * record.components, buffer_size);
}

bool is_sound(const TextureRecord& record, Bytes text, std::uint32_t buffer_size) {
    return record.name.within(text) && record.role.within(text) &&
           record.dimension <= static_cast<std::uint32_t>(SlotDimension::cube_array) &&
           (record.uv_offset == absent || fits(record.uv_offset, 2 * sizeof(Float4), buffer_size));
}

BindingRecord binding_record(MaterialBinding binding) {
    return {binding.set, binding.binding};
}

} // namespace

std::string_view name_of(Blend blend) {
    constexpr std::string_view names[] = {"opaque",        "mask",     "alpha",
                                          "premultiplied", "additive", "multiply"};
    return names[static_cast<std::size_t>(blend)];
}

std::string_view name_of(Cull cull) {
    constexpr std::string_view names[] = {"back", "front", "none"};
    return names[static_cast<std::size_t>(cull)];
}

std::string_view name_of(DepthTest test) {
    constexpr std::string_view names[] = {"nearer",           "nearer_or_equal", "equal",
                                          "farther_or_equal", "farther",         "always"};
    return names[static_cast<std::size_t>(test)];
}

std::string_view name_of(ParameterType type) {
    constexpr std::string_view names[] = {"float", "int", "uint", "bool"};
    return names[static_cast<std::size_t>(type)];
}

std::string_view name_of(SlotDimension dimension) {
    constexpr std::string_view names[] = {"flat", "array", "cube", "cube_array"};
    return names[static_cast<std::size_t>(dimension)];
}

AssetType MaterialView::type() {
    return {"MAT", 1, type_of<Records>().signature};
}

Result<MaterialView> MaterialView::open(Bytes payload) {
    GALLEY_LET(const ChunkView chunks, ChunkView::open(payload));
    GALLEY_LET(const auto head, head_of<BufferRecord>(chunks, "MTRL", "material"));
    MaterialView view;
    view.buffer_binding_ = {head.binding[0], head.binding[1]};
    view.buffer_size_ = head.size;
    GALLEY_LET(view.state_, read_state(chunks));
    GALLEY_LET(view.text_, chunk_of<char>(chunks, "TEXT"));
    GALLEY_LET(view.flags_, read_flags(chunks, view.text_));
    GALLEY_LET(view.shaders_, chunk_of<TextRun>(chunks, "SHDR"));
    GALLEY_LET(view.parameters_, chunk_of<MemberRecord>(chunks, "PARM"));
    GALLEY_LET(view.slots_, chunk_of<TextureRecord>(chunks, "SLOT"));
    GALLEY_TRY(view.check());
    return view;
}

Result<void> MaterialView::check() const {
    if (buffer_size_ > max_buffer_size) return damaged("material", "its buffer is too large");
    if (shaders_.empty()) return damaged("material", "it has no shader");
    for (std::size_t i = 0; i < shader_count(); ++i) {
        if (!record_at<TextRun>(shaders_, i).within(text_))
            return damaged("material", concat("shader ", i, " is malformed"));
    }
    for (std::size_t i = 0; i < parameter_count(); ++i) {
        if (!is_sound(record_at<MemberRecord>(parameters_, i), text_, buffer_size_))
            return damaged("material", concat("parameter ", i, " is malformed"));
    }
    for (std::size_t i = 0; i < slot_count(); ++i) {
        if (!is_sound(record_at<TextureRecord>(slots_, i), text_, buffer_size_))
            return damaged("material", concat("slot ", i, " is malformed"));
    }
    return {};
}

std::size_t MaterialView::shader_count() const {
    return shaders_.size() / sizeof(TextRun);
}

std::string_view MaterialView::shader(std::size_t index) const {
    return record_at<TextRun>(shaders_, index).in(text_);
}

std::size_t MaterialView::flag_count() const {
    return flags_.size() / sizeof(FlagRecord);
}

MaterialFlag MaterialView::flag(std::size_t index) const {
    return flag_at(flags_, text_, index);
}

std::size_t MaterialView::parameter_count() const {
    return parameters_.size() / sizeof(MemberRecord);
}

ParameterLayout MaterialView::parameter(std::size_t index) const {
    const auto record = record_at<MemberRecord>(parameters_, index);
    return {record.name.in(text_), ParameterType{record.type}, record.components,
            record.offset,         record.is_color != 0,       record.range[0],
            record.range[1]};
}

std::optional<ParameterLayout> MaterialView::find_parameter(std::string_view name) const {
    for (std::size_t i = 0; i < parameter_count(); ++i) {
        if (const ParameterLayout found = parameter(i); found.name == name) return found;
    }
    return std::nullopt;
}

std::size_t MaterialView::slot_count() const {
    return slots_.size() / sizeof(TextureRecord);
}

SlotLayout MaterialView::slot(std::size_t index) const {
    const auto record = record_at<TextureRecord>(slots_, index);
    SlotLayout slot = {record.name.in(text_), record.role.in(text_),
                       static_cast<SlotDimension>(record.dimension),
                       MaterialBinding{record.texture[0], record.texture[1]}};
    if (record.sampler[0] != absent) slot.sampler = {record.sampler[0], record.sampler[1]};
    if (record.uv_offset != absent) slot.uv_offset = record.uv_offset;
    return slot;
}

std::optional<SlotLayout> MaterialView::find_slot(std::string_view name) const {
    for (std::size_t i = 0; i < slot_count(); ++i) {
        if (const SlotLayout found = slot(i); found.name == name) return found;
    }
    return std::nullopt;
}

Buffer write_material(const MaterialContent& material) {
    Buffer shaders, parameters, slots, text;
    const Buffer flags = write_flags(material.flags, text);
    for (const std::string_view address : material.shaders)
        ByteWriter(shaders).value(TextRun::append(text, address));
    for (const ParameterLayout& parameter : material.parameters) {
        ByteWriter(parameters)
            .value(MemberRecord{.name = TextRun::append(text, parameter.name),
                                .offset = parameter.offset,
                                .range = {parameter.min, parameter.max},
                                .type = static_cast<std::uint8_t>(parameter.type),
                                .is_color = parameter.is_color,
                                .components = static_cast<std::uint16_t>(parameter.components)});
    }
    for (const SlotLayout& slot : material.slots) {
        ByteWriter(slots).value(TextureRecord{
            .name = TextRun::append(text, slot.name),
            .role = TextRun::append(text, slot.role),
            .dimension = static_cast<std::uint32_t>(slot.dimension),
            .texture = binding_record(slot.texture),
            .sampler = binding_record(slot.sampler.value_or(MaterialBinding{absent, absent})),
            .uv_offset = slot.uv_offset.value_or(absent)});
    }
    const BufferRecord head = {binding_record(material.buffer_binding), material.buffer_size};
    const StateRecord state = record_of(material.state);
    const Chunk chunks[] = {{"MTRL", bytes_of_record(head)},
                            {"STAT", bytes_of_record(state)},
                            {"FLAG", flags},
                            {"SHDR", shaders},
                            {"PARM", parameters},
                            {"SLOT", slots},
                            {"TEXT", text}};
    return write_chunks(chunks);
}

} // namespace galley
