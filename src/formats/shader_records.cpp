#include "formats/shader_records.h"

namespace galley::shader_records {

using namespace records;

static_assert(sizeof(HeadRecord) == 36 && sizeof(BindingRecord) == 36 &&
              sizeof(MemberRecord) == 28 && sizeof(VaryingRecord) == 32 &&
              sizeof(ConstantRecord) == 24);

void describe(StructType<BlockRecord>& type) {
    type.field("size", &BlockRecord::size, {})
        .field("member_count", &BlockRecord::member_count, {});
}

void describe(StructType<HeadRecord>& type) {
    type.field("stages", &HeadRecord::stages, {})
        .field("push_constants", &HeadRecord::push_constants, {})
        .field("workgroup", &HeadRecord::workgroup, {})
        .field("workgroup_ids", &HeadRecord::workgroup_ids, {});
}

void describe(StructType<TypeRecord>& type) {
    type.field("scalar", &TypeRecord::scalar, {})
        .field("components", &TypeRecord::components, {})
        .field("vectors", &TypeRecord::vectors, {})
        .field("row_major", &TypeRecord::row_major, {})
        .field("vector_stride", &TypeRecord::vector_stride, {});
}

void describe(StructType<BindingRecord>& type) {
    type.field("name", &BindingRecord::name, {})
        .field("set", &BindingRecord::set, {})
        .field("binding", &BindingRecord::binding, {})
        .field("count", &BindingRecord::count, {})
        .field("block", &BindingRecord::block, {})
        .field("kind", &BindingRecord::kind, {})
        .field("dimension", &BindingRecord::dimension, {})
        .field("scalar", &BindingRecord::scalar, {})
        .field("layered", &BindingRecord::layered, {})
        .field("multisampled", &BindingRecord::multisampled, {})
        .field("varies", &BindingRecord::varies, {});
}

void describe(StructType<MemberRecord>& type) {
    type.field("name", &MemberRecord::name, {})
        .field("type", &MemberRecord::type, {})
        .field("offset", &MemberRecord::offset, {})
        .field("array_count", &MemberRecord::array_count, {})
        .field("member_count", &MemberRecord::member_count, {});
}

void describe(StructType<ArrayRecord>& type) {
    type.field("count", &ArrayRecord::count, {}).field("stride", &ArrayRecord::stride, {});
}

void describe(StructType<VaryingRecord>& type) {
    type.field("name", &VaryingRecord::name, {})
        .field("semantic", &VaryingRecord::semantic, {})
        .field("type", &VaryingRecord::type, {})
        .field("location", &VaryingRecord::location, {})
        .field("count", &VaryingRecord::count, {});
}

void describe(StructType<ConstantRecord>& type) {
    type.field("name", &ConstantRecord::name, {})
        .field("id", &ConstantRecord::id, {})
        .field("scalar", &ConstantRecord::scalar, {})
        .field("default_bits", &ConstantRecord::default_bits, {});
}

void describe(StructType<ReflectionRecords>& type) {
    type.field("SHDR", &ReflectionRecords::head, {})
        .field("BIND", &ReflectionRecords::binding, {})
        .field("MEMB", &ReflectionRecords::member, {})
        .field("ARRS", &ReflectionRecords::array, {})
        .field("INPT", &ReflectionRecords::varying, {})
        .field("SPEC", &ReflectionRecords::constant, {});
}

namespace {

/// SPIR-V's own limit on structures within structures.
constexpr unsigned deepest_member = 255;

template <class Enum>
bool is_up_to(std::uint32_t value, Enum last) {
    return value <= static_cast<std::uint32_t>(last);
}

/// Goes through the records once, in the order of their writing. It only checks unless `copies`.
class ReflectionReader {
public:
    explicit ReflectionReader(bool copies) : copies_(copies) {}

    Result<void> read(const ChunkView& chunks, ShaderReflection& out) {
        GALLEY_LET(const auto head, head_of<HeadRecord>(chunks, "SHDR", "shader"));
        GALLEY_LET(text_, chunk_of<char>(chunks, "TEXT"));
        GALLEY_LET(members_, chunks.array<MemberRecord>("MEMB"));
        GALLEY_LET(arrays_, chunks.array<ArrayRecord>("ARRS"));
        out.workgroup.size = head.workgroup;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const std::uint32_t id = head.workgroup_ids[axis];
            if (id != no_id) out.workgroup.constant_ids[axis] = id;
        }
        out.push_constants = block(head.push_constants);
        GALLEY_TRY(each<BindingRecord>(chunks, "BIND", out.bindings));
        GALLEY_TRY(each<VaryingRecord>(chunks, "INPT", out.inputs));
        GALLEY_TRY(each<VaryingRecord>(chunks, "OUTP", out.outputs));
        GALLEY_TRY(each<ConstantRecord>(chunks, "SPEC", out.constants));
        if (!sound_) return damaged("shader", "its reflection is malformed");
        return {};
    }

private:
    template <class Record, class Item>
    Result<void> each(const ChunkView& chunks, ChunkTag tag, std::vector<Item>& items) {
        GALLEY_LET(const auto all, chunks.array<Record>(tag));
        for (const Record& record : all) {
            Item one = item(record);
            if (copies_) items.push_back(std::move(one));
        }
        return {};
    }

    bool expect(bool condition) { return sound_ = sound_ && condition; }

    std::string text(TextRun run) {
        return expect(run.within(text_)) && copies_ ? std::string(run.in(text_)) : std::string();
    }

    ShaderScalar scalar(std::uint32_t value) {
        expect(is_up_to(value, ShaderScalar::address));
        return static_cast<ShaderScalar>(value);
    }

    ShaderType type(const TypeRecord& record) {
        expect(record.components - 1U < 4 && record.vectors - 1U < 4);
        return {scalar(record.scalar), record.components, record.vectors, record.vector_stride,
                record.row_major != 0};
    }

    std::vector<ShaderMember> members(std::uint32_t count, unsigned depth) {
        std::vector<ShaderMember> all;
        for (; count > 0 && expect(!members_.empty() && depth <= deepest_member); --count) {
            const MemberRecord& record = members_.front();
            members_ = members_.subspan(1);
            if (!expect(record.array_count <= arrays_.size())) break;
            ShaderMember member = {text(record.name), type(record.type), record.offset};
            for (const ArrayRecord& array : arrays_.first(copies_ ? record.array_count : 0)) {
                member.arrays.push_back({array.count, array.stride});
            }
            arrays_ = arrays_.subspan(record.array_count);
            member.members = members(record.member_count, depth + 1);
            if (copies_) all.push_back(std::move(member));
        }
        return all;
    }

    ShaderBlock block(const BlockRecord& record) {
        return {record.size, members(record.member_count, 0)};
    }

    ShaderBinding item(const BindingRecord& record) {
        expect(is_up_to(record.kind, BindingKind::acceleration_structure) &&
               is_up_to(record.dimension, ImageDimension::cube));
        return {.name = text(record.name),
                .kind = static_cast<BindingKind>(record.kind),
                .set = record.set,
                .binding = record.binding,
                .count = record.count,
                .image = {static_cast<ImageDimension>(record.dimension), scalar(record.scalar),
                          record.layered != 0, record.multisampled != 0},
                .block = block(record.block),
                .varies = record.varies != 0};
    }

    ShaderVarying item(const VaryingRecord& record) {
        return {text(record.name), text(record.semantic), record.location, type(record.type),
                record.count};
    }

    ShaderConstant item(const ConstantRecord& record) {
        return {text(record.name), record.id, scalar(record.scalar), record.default_bits};
    }

    bool copies_;
    bool sound_ = true;
    Bytes text_;
    std::span<const MemberRecord> members_; ///< those not yet read
    std::span<const ArrayRecord> arrays_;
};

template <class Item>
std::uint32_t count_of(const std::vector<Item>& items) {
    return static_cast<std::uint32_t>(items.size());
}

TypeRecord record_of(const ShaderType& type) {
    return {static_cast<std::uint8_t>(type.scalar), static_cast<std::uint8_t>(type.components),
            static_cast<std::uint8_t>(type.vectors), type.row_major, type.vector_stride};
}

struct ReflectionWriter {
    Buffer text;
    Buffer members = {}, arrays = {};

    void add(const std::vector<ShaderMember>& all) {
        for (const ShaderMember& member : all) {
            ByteWriter(members).value(
                MemberRecord{TextRun::append(text, member.name), record_of(member.type),
                             member.offset, count_of(member.arrays), count_of(member.members)});
            for (const ShaderArray& array : member.arrays) {
                ByteWriter(arrays).value(ArrayRecord{array.count, array.stride});
            }
            add(member.members);
        }
    }

    BlockRecord record(const ShaderBlock& block) {
        add(block.members);
        return {block.size, count_of(block.members)};
    }

    BindingRecord record(const ShaderBinding& binding) {
        return {.name = TextRun::append(text, binding.name),
                .set = binding.set,
                .binding = binding.binding,
                .count = binding.count,
                .block = record(binding.block),
                .kind = static_cast<std::uint16_t>(binding.kind),
                .dimension = static_cast<std::uint16_t>(binding.image.dimension),
                .scalar = static_cast<std::uint8_t>(binding.image.scalar),
                .layered = binding.image.layered,
                .multisampled = binding.image.multisampled,
                .varies = binding.varies};
    }

    VaryingRecord record(const ShaderVarying& varying) {
        return {TextRun::append(text, varying.name), TextRun::append(text, varying.semantic),
                record_of(varying.type), varying.location, varying.count};
    }

    ConstantRecord record(const ShaderConstant& constant) {
        return {TextRun::append(text, constant.name), constant.id,
                static_cast<std::uint32_t>(constant.scalar), constant.default_bits};
    }

    template <class Item>
    Buffer chunk(const std::vector<Item>& items) {
        Buffer bytes;
        for (const Item& item : items) ByteWriter(bytes).value(record(item));
        return bytes;
    }
};

} // namespace

Result<void> read_reflection(const ChunkView& chunks, ShaderReflection* out) {
    ShaderReflection unused;
    return ReflectionReader(out != nullptr).read(chunks, out ? *out : unused);
}

Buffer write_with_reflection(std::uint32_t stages, const ShaderReflection& reflection,
                             std::span<const Chunk> others, Buffer text) {
    ReflectionWriter writer = {std::move(text)};
    HeadRecord head = {stages, writer.record(reflection.push_constants), reflection.workgroup.size};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        head.workgroup_ids[axis] = reflection.workgroup.constant_ids[axis].value_or(no_id);
    }
    const Buffer bindings = writer.chunk(reflection.bindings);
    const Buffer inputs = writer.chunk(reflection.inputs);
    const Buffer outputs = writer.chunk(reflection.outputs);
    const Buffer constants = writer.chunk(reflection.constants);
    std::vector<Chunk> chunks = {{"SHDR", bytes_of_record(head)},
                                 {"BIND", bindings},
                                 {"MEMB", writer.members},
                                 {"ARRS", writer.arrays},
                                 {"INPT", inputs},
                                 {"OUTP", outputs},
                                 {"SPEC", constants},
                                 {"TEXT", writer.text}};
    for (const Chunk& chunk : others) chunks.push_back(chunk);
    std::erase_if(chunks, [](const Chunk& chunk) { return chunk.bytes.empty(); });
    return write_chunks(chunks);
}

} // namespace galley::shader_records
