// The bytes of a texture's payload, by the KTX 2.0 and Khronos Data Format 1.3 specifications.

#include <galley/core/text.h>
#include <galley/formats/texture_index.h>

#include "formats/texture_formats.h"

#include <algorithm>

namespace galley {
namespace {

using Identifier = std::array<std::uint8_t, 12>;
constexpr Identifier identifier = {0xAB, 'K',  'T',  'X',  ' ',  '2',
                                   '0',  0xBB, '\r', '\n', 0x1A, '\n'};

struct Header {
    Identifier identifier;
    std::uint32_t vulkan_format;
    std::uint32_t type_size;
    std::uint32_t width;
    std::uint32_t height;
    std::uint32_t depth;
    std::uint32_t layer_count;
    std::uint32_t face_count;
    std::uint32_t level_count;
    std::uint32_t supercompression;
    std::uint32_t descriptor_offset;
    std::uint32_t descriptor_size;
    std::uint32_t key_values_offset;
    std::uint32_t key_values_size;
    std::uint64_t global_data_offset;
    std::uint64_t global_data_size;
};
static_assert(sizeof(Header) == 80);

struct Level {
    std::uint64_t offset;
    std::uint64_t size;
    std::uint64_t uncompressed_size;
};

/// A data format descriptor of one basic block, up to its samples.
struct Descriptor {
    std::uint32_t total_size;
    std::uint32_t vendor_and_type;
    std::uint16_t version;
    std::uint16_t block_size;
    std::uint8_t color_model;
    std::uint8_t primaries;
    std::uint8_t transfer;
    std::uint8_t flags;
    std::array<std::uint8_t, 4> block_extent_less_one;
    std::array<std::uint8_t, 8> plane_bytes;
};
static_assert(sizeof(Descriptor) == 28);

struct Sample {
    std::uint16_t bit_offset;
    std::uint8_t bits_less_one;
    std::uint8_t channel;
    std::uint32_t position;
    std::uint32_t lower;
    std::uint32_t upper;
};

constexpr std::uint8_t bt709_primaries = 1;
constexpr std::uint8_t linear_transfer = 1;
constexpr std::uint8_t srgb_transfer = 2;
constexpr std::uint8_t premultiplied_flag = 1;

constexpr char writer_entry[] = "KTXwriter\0Galley"; // the value ends in a zero too

constexpr std::uint32_t round_up(std::uint32_t size, std::uint32_t step) {
    return (size + step - 1) / step * step;
}

/// The least common multiple of 4 and the block's size, which is a power of two.
std::uint32_t mip_alignment(PixelFormat format) {
    return std::max(block_of(format).bytes, 4U);
}

std::uint32_t type_size(const PixelFormatFacts& facts) {
    return is_compressed(facts.format) ? 1 : facts.block.bytes / facts.sample_count;
}

std::uint32_t descriptor_size(const PixelFormatFacts& facts) {
    return static_cast<std::uint32_t>(sizeof(Descriptor) + facts.sample_count * sizeof(Sample));
}

std::uint32_t level_position(std::uint32_t index) {
    return static_cast<std::uint32_t>(sizeof(Header) + index * sizeof(Level));
}

Level level_of(Bytes payload, std::uint32_t index) {
    return load<Level>(&payload[level_position(index)]);
}

Header header_of(const TextureShape& shape) {
    const PixelFormatFacts& facts = facts_of(shape.format);
    const std::uint32_t descriptor_offset = level_position(shape.mip_count);
    return {.identifier = identifier,
            .vulkan_format = shape.vulkan_format(),
            .type_size = type_size(facts),
            .width = shape.width,
            .height = shape.height,
            .layer_count = shape.layers > 1 ? shape.layers : 0,
            .face_count = shape.faces,
            .level_count = shape.mip_count,
            .descriptor_offset = descriptor_offset,
            .descriptor_size = descriptor_size(facts),
            .key_values_offset = descriptor_offset + descriptor_size(facts),
            .key_values_size = 4 + round_up(sizeof writer_entry, 4)};
}

Sample sample_of(const TextureShape& shape, std::uint32_t index) {
    const PixelFormatFacts& facts = facts_of(shape.format);
    const std::uint32_t bits = facts.block.bytes * 8 / facts.sample_count;
    Sample sample = {.bit_offset = static_cast<std::uint16_t>(index * bits),
                     .bits_less_one = static_cast<std::uint8_t>(bits - 1),
                     .channel = facts.samples[index],
                     .upper = is_compressed(shape.format) ? ~0U : (1U << bits) - 1};
    if (shape.srgb && sample.channel == dfd::alpha) sample.channel |= dfd::linear_qualifier;
    if (is_float(shape.format)) {
        // The values that stand for -1 or 0, and for 1. They are no limits.
        const bool is_signed = (sample.channel & dfd::signed_qualifier) != 0;
        sample.lower = std::bit_cast<std::uint32_t>(is_signed ? -1.0F : 0.0F);
        sample.upper = std::bit_cast<std::uint32_t>(1.0F);
    }
    return sample;
}

void write_descriptor(const TextureShape& shape, std::uint8_t* out) {
    const PixelFormatFacts& facts = facts_of(shape.format);
    const auto byte = [](std::uint32_t value) { return static_cast<std::uint8_t>(value); };
    store(out, Descriptor{.total_size = descriptor_size(facts),
                          .version = 2,
                          .block_size = static_cast<std::uint16_t>(descriptor_size(facts) - 4),
                          .color_model = facts.color_model,
                          .primaries = byte(shape.srgb ? bt709_primaries : 0),
                          .transfer = shape.srgb ? srgb_transfer : linear_transfer,
                          .flags = byte(shape.premultiplied ? premultiplied_flag : 0),
                          .block_extent_less_one = {byte(facts.block.width - 1),
                                                    byte(facts.block.height - 1)},
                          .plane_bytes = {byte(facts.block.bytes)}});
    for (std::uint32_t index = 0; index < facts.sample_count; ++index) {
        store(out + sizeof(Descriptor) + index * sizeof(Sample), sample_of(shape, index));
    }
}

Error damaged(std::string_view cause) {
    return {ErrorCode::invalid, concat("the texture is damaged: ", cause)};
}

Result<TextureShape> shape_of(const Header& header) {
    if (header.supercompression != 0) {
        return Error{ErrorCode::unsupported, "the texture is supercompressed"};
    }
    if (header.depth != 0 || header.layer_count == 1) {
        return Error{ErrorCode::unsupported, "the texture is a volume, or an array of one layer"};
    }
    const auto* facts = std::ranges::find_if(pixel_formats, [&](const PixelFormatFacts& known) {
        return header.vulkan_format == known.vulkan_linear ||
               (header.vulkan_format == known.vulkan_srgb && known.vulkan_srgb != 0);
    });
    if (facts == std::end(pixel_formats)) {
        return Error{ErrorCode::unsupported,
                     concat("the texture has the unknown VkFormat ", header.vulkan_format)};
    }
    if (header.type_size != type_size(*facts)) return damaged("its type size is not its format's");
    if (std::min(header.width, header.height) == 0 ||
        std::max(header.width, header.height) > TextureShape::max_side) {
        return damaged(concat("its size is ", header.width, 'x', header.height));
    }
    if (header.level_count == 0 ||
        header.level_count > full_mip_count(header.width, header.height)) {
        return damaged(concat("it claims ", header.level_count, " mips"));
    }
    if (header.face_count != 1 && (header.face_count != 6 || header.width != header.height)) {
        return damaged(concat("it claims ", header.face_count, " faces of ", header.width, 'x',
                              header.height));
    }
    if (header.layer_count > TextureShape::max_slices / header.face_count) {
        return damaged(concat("it claims ", header.layer_count, " layers"));
    }
    return TextureShape{.width = header.width,
                        .height = header.height,
                        .mip_count = header.level_count,
                        .format = facts->format,
                        .srgb = header.vulkan_format == facts->vulkan_srgb,
                        .layers = std::max(header.layer_count, 1U),
                        .faces = header.face_count};
}

/// Checks all between the header and the mips, and gives the descriptor.
Result<Descriptor> read_metadata(Bytes payload, const Header& header, const TextureShape& shape) {
    const PixelFormatFacts& facts = facts_of(shape.format);
    if (header.descriptor_offset != level_position(shape.mip_count) ||
        header.descriptor_size != descriptor_size(facts) ||
        !fits(header.descriptor_offset, header.descriptor_size, payload.size())) {
        return damaged("its format descriptor is out of place");
    }
    const std::uint32_t next = header.descriptor_offset + header.descriptor_size;
    if (header.key_values_offset != (header.key_values_size != 0 ? next : 0) ||
        !fits(next, header.key_values_size, payload.size()) || header.global_data_offset != 0 ||
        header.global_data_size != 0) {
        return damaged("its metadata is out of place");
    }
    const auto descriptor = load<Descriptor>(&payload[header.descriptor_offset]);
    if (descriptor.total_size != header.descriptor_size ||
        descriptor.color_model != facts.color_model ||
        descriptor.transfer != (shape.srgb ? srgb_transfer : linear_transfer)) {
        return damaged("its format descriptor contradicts its format");
    }
    return descriptor;
}

std::uint64_t metadata_end(const Header& header) {
    return std::uint64_t{header.descriptor_offset} + header.descriptor_size +
           header.key_values_size;
}

/// Calls `visit(index, level)` for the place of each mip, and gives the size of the whole payload.
template <class Visit>
std::uint64_t lay_out_mips(std::uint64_t end, const TextureShape& shape, Visit visit) {
    const std::uint64_t alignment = mip_alignment(shape.format);
    for (std::uint32_t index = shape.mip_count; index-- > 0;) {
        const std::uint64_t offset = (end + alignment - 1) / alignment * alignment;
        const std::uint64_t size = shape.mip_size(index);
        visit(index, Level{offset, size, size});
        end = offset + size;
    }
    return end;
}

} // namespace

std::uint64_t TextureIndex::head_size(Bytes start) {
    return start.size() < sizeof(Header) ? 0 : metadata_end(load<Header>(start.data()));
}

Result<TextureIndex> TextureIndex::open(Bytes head, std::uint64_t payload_size) {
    if (head.size() < sizeof(Header) || load<Identifier>(head.data()) != identifier) {
        return damaged("it does not start as a KTX2 file does");
    }
    const auto header = load<Header>(head.data());
    GALLEY_LET(TextureShape shape, shape_of(header));
    GALLEY_LET(const Descriptor descriptor, read_metadata(head, header, shape));
    shape.premultiplied = (descriptor.flags & premultiplied_flag) != 0;

    // The specification leaves no freedom in where the mips lie.
    bool in_place = true;
    const std::uint64_t size =
        lay_out_mips(metadata_end(header), shape, [&](std::uint32_t index, Level level) {
            in_place &= std::memcmp(&head[level_position(index)], &level, sizeof level) == 0;
        });
    if (!in_place) return damaged("a mip is out of place");
    if (size != payload_size) {
        return damaged(concat("it has ", payload_size, " bytes and should have ", size));
    }
    return TextureIndex(shape, metadata_end(header));
}

ByteRange TextureIndex::mip_range(std::uint32_t mip) const {
    assert(mip < shape_.mip_count);
    ByteRange range;
    lay_out_mips(metadata_end_, shape_, [&](std::uint32_t index, Level level) {
        if (index == mip) range = {level.offset, level.size};
    });
    return range;
}

ByteRange TextureIndex::tail_range(std::uint32_t mip) const {
    const std::uint64_t start = mip_range(shape_.mip_count - 1).offset;
    const ByteRange last = mip_range(mip);
    return {start, last.offset + last.size - start};
}

Result<TextureView> TextureView::open(Bytes payload) {
    GALLEY_LET(const TextureIndex index, TextureIndex::open(payload, payload.size()));
    return TextureView(payload, index.shape());
}

Bytes TextureView::mip(std::uint32_t index) const {
    assert(index < shape_.mip_count);
    const Level level = level_of(payload_, index);
    return payload_.subspan(level.offset, level.size);
}

Bytes TextureView::slice(std::uint32_t mip, std::uint32_t index) const {
    assert(index < shape_.slice_count());
    return this->mip(mip).subspan(index * shape_.slice_size(mip), shape_.slice_size(mip));
}

TextureWriter::TextureWriter(const TextureShape& shape) : shape_(shape) {
    const Header header = header_of(shape);
    payload_.resize(lay_out_mips(metadata_end(header), shape, [](std::uint32_t, Level) {}));
    store(payload_.data(), header);
    lay_out_mips(metadata_end(header), shape, [&](std::uint32_t index, Level level) {
        store(&payload_[level_position(index)], level);
    });
    write_descriptor(shape, &payload_[header.descriptor_offset]);
    store<std::uint32_t>(&payload_[header.key_values_offset], sizeof writer_entry);
    store(&payload_[header.key_values_offset + 4], writer_entry);
}

std::span<std::uint8_t> TextureWriter::mip(std::uint32_t index) {
    const Level level = level_of(payload_, index);
    return std::span(payload_).subspan(level.offset, level.size);
}

std::span<std::uint8_t> TextureWriter::slice(std::uint32_t mip, std::uint32_t index) {
    return this->mip(mip).subspan(index * shape_.slice_size(mip), shape_.slice_size(mip));
}

} // namespace galley
