// A patch turns one packed build into another. It names no file and copies no table: it makes the
// new catalog, and both sides work out from the two catalogs which bundles must be written, and
// which of their payloads the old build has (patch_plan.h). So a payload that only moves costs
// nothing. The others come as deltas between uncompressed bytes. Deltas between stored blocks
// would be large, since a compressor spreads a change, and no game could make those blocks again.
//
//   "GPAT"  u32 version  from[32]  to[32]  u32 size of the new listing  u32 size of the new catalog
//   u64 XXH3 of all that
//   frames, each { u64 XXH3 of its rest, xor its offset  u32 stored size  u32 size  stored bytes }
//   a frame of size zero
//
// A frame is plain if both sizes are equal, and otherwise one zstd frame. It holds whole segments,
// with numbers in LEB128:
//
//   size, count of ranges, each { index of an old entry, offset in its payload, size }, length of
//   the delta, the delta (patch_delta.h)
//
// The first segments make the new catalog's listing (patch_listing.h); they have no ranges, and
// their base is the old listing. Unless the catalog's size is zero, the next ones make its file in
// the same way, from the one that the listing gives. The others make the payloads that the plan
// lacks, in its order; their base is their ranges, joined. Segments, bases and frames are limited
// in size, so applying takes the same memory for a payload of any size.
//
// A patch is applied by a game that is older than the tool that made it. So for this version,
// `listing_of`, `build_from_listing` and `plan_patch` must give the same results for ever; whatever
// a catalog gains, such as a chunk, travels in the second kind of segment. Anything else takes a
// new version. That keeps the first 72 bytes and the checksum at byte 80, so that every game can
// tell it from damage.

#pragma once

#include <galley/core/byte_stream.h>
#include <galley/core/hash.h>
#include <galley/core/result.h>

namespace galley {

/// The most that a segment may make.
inline constexpr std::size_t patch_segment_limit = std::size_t{4} << 20;

/// The most that a frame may hold.
inline constexpr std::size_t patch_frame_limit = 2 * patch_segment_limit;

/// The most that the ranges of a segment may add up to.
inline constexpr std::size_t patch_base_limit = 3 * patch_segment_limit;

/// The most that a catalog or its listing may take: about five million assets.
inline constexpr std::size_t patch_listing_limit = std::size_t{1} << 30;

/// The error for a patch that has `fault`.
[[nodiscard]] Error damaged_patch(std::string_view fault);

/// How messages name the build whose catalog has `hash`: by its first 12 digits.
[[nodiscard]] std::string build_name(const Digest& hash);

/// What a patch starts with.
struct PatchHeader {
    static constexpr std::size_t stored_size = 88;

    Digest from; ///< `CatalogReader::hash` of the build that it applies to
    Digest to;   ///< and of the build that it makes
    std::uint32_t listing_size = 0;
    std::uint32_t catalog_size = 0; ///< zero if the listing gives the very file

    /// Takes the file's first `stored_size` bytes, or as many as it has. They may be untrusted.
    [[nodiscard]] static Result<PatchHeader> open(Bytes start);

    /// Its `stored_size` bytes.
    [[nodiscard]] Buffer encode() const;
};

/// What a frame starts with, as it is stored.
struct PatchFrame {
    std::uint64_t checksum = 0;
    std::uint32_t stored_size = 0;
    std::uint32_t size = 0;

    /// A whole frame for `offset` of a patch. `stored` stands for `size` bytes.
    [[nodiscard]] static Buffer encode(Bytes stored, std::size_t size, std::uint64_t offset);

    /// What `checksum` must be in the whole `frame` at `offset`.
    [[nodiscard]] static std::uint64_t checksum_of(Bytes frame, std::uint64_t offset);
};

/// A part of a payload of the old build.
struct PatchRange {
    std::uint64_t entry = 0; ///< its index in the old catalog
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

/// How to make the next bytes of the listing or of a payload.
struct PatchSegment {
    std::size_t size = 0;
    std::vector<PatchRange> ranges;
    Bytes delta;

    /// The next one in a frame, which may be untrusted; `delta` points into it. It is within the
    /// limits and makes at least a byte. Whether the ranges exist is the caller's to check.
    [[nodiscard]] static Result<PatchSegment> read(ByteReader& frame);

    /// The inverse of `read`.
    void write(ByteWriter& frame) const;
};

} // namespace galley
