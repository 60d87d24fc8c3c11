#include <galley_internal/formats/patch.h>

#include <galley/core/text.h>

namespace galley {
namespace {

constexpr std::string_view magic = "GPAT";
constexpr std::uint32_t version = 1;

static_assert(sizeof(PatchFrame) == 16);

} // namespace

Error damaged_patch(std::string_view fault) {
    return {ErrorCode::invalid, concat("damaged patch: ", fault)};
}

std::string build_name(const Digest& hash) {
    return hash.hex().substr(0, 12);
}

Result<PatchHeader> PatchHeader::open(Bytes start) {
    ByteReader in(start);
    if (text_of(in.raw(magic.size())) != magic)
        return Error{ErrorCode::invalid, "the file is not a patch"};
    const auto its_version = in.value<std::uint32_t>();
    const PatchHeader header = {.from = in.value<Digest>(),
                                .to = in.value<Digest>(),
                                .listing_size = in.value<std::uint32_t>(),
                                .catalog_size = in.value<std::uint32_t>()};
    const auto expected = in.value<std::uint64_t>();
    if (!in.ok()) return damaged_patch("it is cut short");
    if (expected != checksum(start.first(stored_size - sizeof expected)))
        return damaged_patch("its header does not match its checksum");
    if (its_version != version) {
        return Error{ErrorCode::unsupported, concat("the patch has format version ", its_version,
                                                    ", and this build reads version ", version)};
    }
    if (header.listing_size > patch_listing_limit || header.catalog_size > patch_listing_limit)
        return Error{ErrorCode::limit, "a patch may not make a catalog of more than 1 GiB"};
    return header;
}

Buffer PatchHeader::encode() const {
    Buffer bytes = to_buffer(bytes_of(magic));
    ByteWriter out(bytes);
    out.value(version);
    out.value(from);
    out.value(to);
    out.value(listing_size);
    out.value(catalog_size);
    out.value(checksum(bytes));
    return bytes;
}

Buffer PatchFrame::encode(Bytes stored, std::size_t size, std::uint64_t offset) {
    Buffer frame;
    ByteWriter out(frame);
    out.value(PatchFrame{.stored_size = static_cast<std::uint32_t>(stored.size()),
                         .size = static_cast<std::uint32_t>(size)});
    out.raw(stored);
    store(frame.data(), checksum_of(frame, offset));
    return frame;
}

std::uint64_t PatchFrame::checksum_of(Bytes frame, std::uint64_t offset) {
    return galley::checksum(frame.subspan(offsetof(PatchFrame, stored_size))) ^ offset;
}

Result<PatchSegment> PatchSegment::read(ByteReader& frame) {
    const std::uint64_t size = frame.varint();
    PatchSegment segment = {.size = static_cast<std::size_t>(size)};
    std::uint64_t base_size = 0;
    for (std::size_t left = frame.count(); left > 0 && frame.ok(); --left) {
        const PatchRange range = {frame.varint(), frame.varint(), frame.varint()};
        if (range.size == 0 || !fits(base_size, range.size, patch_base_limit)) frame.fail();
        base_size += range.size;
        segment.ranges.push_back(range);
    }
    segment.delta = frame.blob();
    if (!frame.ok() || size == 0 || size > patch_segment_limit)
        return damaged_patch("a segment is malformed");
    return segment;
}

void PatchSegment::write(ByteWriter& frame) const {
    frame.varint(size);
    frame.varint(ranges.size());
    for (const PatchRange& range : ranges) {
        frame.varint(range.entry);
        frame.varint(range.offset);
        frame.varint(range.size);
    }
    frame.blob(delta);
}

} // namespace galley
