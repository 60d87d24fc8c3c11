// A bundle holds payloads in *runs*. A run is one large payload, or a few small ones, each at a
// multiple of 16 with zeros between. It is cut into *blocks* of 256 KiB, the last one shorter, and
// each block is compressed by itself or stored plain. The tables come last, so that a bundle can be
// written as a stream. A checksum covers every byte that is not a padding zero.
//
//   the blocks, run after run, each followed by zeros up to a multiple of 16
//   runs    x { content[32]  u64 size  u32 key  u32 zero }
//   blocks  x { u64 XXH3 of its stored bytes  u32 stored size  u32 codec }
//   name[32]  settings[32]  u32 runs  u32 blocks  u64 XXH3 of the tables up to here
//   u32 version  "GBDL"
//
// An entry's `BundlePlace` is { the bundle's id, the run's key << 32 | offset in the run }. Ids and
// keys are hashes of names, and runs are cut where an address says so. Offsets or indices would be
// simpler, but then one payload that grows would change every later entry of the catalog, which a
// patch must carry, and every later block, which would have to be compressed again.
//
// A bundle is named by what it holds and how it was to be compressed, not by its bytes. So a game,
// which has no compressor, can store the blocks of a patch plain and keep the new build's catalog.

#pragma once

#include <galley/core/function_ref.h>
#include <galley/core/hash.h>
#include <galley/core/result.h>

namespace galley {

/// How a block is stored: plain, as an LZ4 block, or as one zstd frame.
enum class Codec : std::uint8_t { none, lz4, zstd };

/// "none", "LZ4" or "zstd".
[[nodiscard]] std::string_view name_of(Codec codec);

/// Whether this build has the decoder.
[[nodiscard]] bool can_decode(Codec codec);

/// What each block of a run but the last holds, uncompressed.
inline constexpr std::size_t bundle_block_size = std::size_t{256} << 10;

/// `size`, rounded up to where the next payload or block may start.
[[nodiscard]] constexpr std::uint64_t bundle_padded(std::uint64_t size) {
    return (size + 15) & ~std::uint64_t{15};
}

/// Which run a `BundlePlace::position` lies in.
[[nodiscard]] constexpr std::uint32_t run_key_of(std::uint64_t position) {
    return static_cast<std::uint32_t>(position >> 32);
}

/// How far into its run a `BundlePlace::position` lies.
[[nodiscard]] constexpr std::uint32_t run_offset_of(std::uint64_t position) {
    return static_cast<std::uint32_t>(position);
}

/// Payloads that lie together.
struct BundleRun {
    std::uint32_t key = 0;  ///< no other run of the bundle has it
    std::uint64_t size = 0; ///< uncompressed; it ends where its last payload does
    Digest content;         ///< of its payloads' hashes and sizes: equal for equal bytes

    /// None for an empty run.
    [[nodiscard]] std::uint64_t block_count() const {
        return size / bundle_block_size + (size % bundle_block_size != 0 ? 1 : 0);
    }

    friend bool operator==(const BundleRun&, const BundleRun&) = default;
};

/// A part of a run, as the file has it.
struct BundleBlock {
    std::uint64_t offset = 0; ///< in the file; a multiple of 16
    std::uint64_t checksum = 0;
    std::uint32_t stored_size = 0; ///< at most `size`, and equal to it if it is plain
    std::uint32_t size = 0;        ///< uncompressed
    Codec codec = Codec::none;

    /// The bytes that it takes in the file, with the zeros after it.
    [[nodiscard]] std::size_t extent() const {
        return static_cast<std::size_t>(bundle_padded(stored_size));
    }

    /// Takes those bytes and, if they are undamaged, returns them without the zeros.
    [[nodiscard]] Result<Bytes> check(Bytes bytes) const;
};

/// Decompresses blocks. It keeps its working memory, and is for one thread at a time.
class BlockDecoder {
public:
    BlockDecoder() = default;
    BlockDecoder(const BlockDecoder&) = delete;
    BlockDecoder& operator=(const BlockDecoder&) = delete;
    ~BlockDecoder();

    /// Fills exactly `into` from `stored`, which may be untrusted. The error's code is
    /// `unsupported` if this build lacks the codec.
    [[nodiscard]] Result<void> decode(Codec codec, Bytes stored, std::span<std::uint8_t> into);

private:
    [[maybe_unused]] void* zstd_ = nullptr;
};

/// The tables of a bundle, found to be undamaged.
class BundleIndex {
public:
    /// Fills all of `into` from `offset` of the file on, or fails.
    using Read = FunctionRef<Result<void>(std::uint64_t offset, std::span<std::uint8_t> into)>;

    /// Reads the end of a file, which may be untrusted. Every block then lies within the file.
    [[nodiscard]] static Result<BundleIndex> read(std::uint64_t file_size, Read read);

    /// The same for a file in memory. Nothing points into it afterwards.
    [[nodiscard]] static Result<BundleIndex> open(Bytes file);

    /// As `bundle_name` gave it.
    [[nodiscard]] const Digest& name() const { return name_; }

    /// Names the compressor that made its blocks. Zero if a patch made the bundle.
    [[nodiscard]] const Digest& settings() const { return settings_; }

    /// In the order of the file.
    [[nodiscard]] std::span<const BundleRun> runs() const { return runs_; }

    /// All of them, in the order of the file.
    [[nodiscard]] std::span<const BundleBlock> blocks() const { return blocks_; }

    /// Those of `runs()[run]`.
    [[nodiscard]] std::span<const BundleBlock> blocks_of(std::size_t run) const {
        return blocks().subspan(first_blocks_[run], first_blocks_[run + 1] - first_blocks_[run]);
    }

    /// The index of the run in which `size` bytes lie from `position` on.
    [[nodiscard]] Result<std::size_t> locate(std::uint64_t position, std::uint64_t size) const;

private:
    BundleIndex() = default;
    [[nodiscard]] bool parse(Bytes runs, Bytes blocks, std::uint64_t data_size);

    Digest name_, settings_;
    std::vector<BundleRun> runs_;
    std::vector<BundleBlock> blocks_;
    std::vector<std::uint32_t> first_blocks_;
    std::vector<std::uint64_t> by_key_; ///< key << 32 | index of the run, sorted
};

/// Writes a bundle as a stream. It compresses nothing, and keeps only the tables.
class BundleWriter {
public:
    /// Takes the file's next bytes.
    using Write = FunctionRef<Result<void>(Bytes bytes)>;

    /// Starts a run, whose blocks must follow.
    void begin_run(const BundleRun& run);

    /// The run's next block. One that is compressed must be smaller than it was: store it plain
    /// otherwise.
    [[nodiscard]] Result<void> add_block(Codec codec, Bytes stored, Write write);

    /// Writes the tables and returns the size of the file. Fails if a run lacks blocks, or if two
    /// have one key.
    [[nodiscard]] Result<std::uint64_t> finish(const Digest& name, const Digest& settings,
                                               Write write);

private:
    Buffer runs_, blocks_;
    std::vector<std::uint32_t> keys_;
    std::uint64_t written_ = 0;
    std::uint64_t left_in_run_ = 0;
    bool lacks_blocks_ = false;
};

/// A payload that is to go into a bundle.
struct BundleItem {
    std::string_view address; ///< the first that has this payload
    Digest hash;
    std::uint64_t size = 0;
};

/// `BundleRun::content` of a run that holds `items`. Their addresses do not count.
[[nodiscard]] Digest run_content(std::span<const BundleItem> items);

/// Where payloads go in a bundle. They keep their order.
struct BundleLayout {
    std::vector<BundleRun> runs;
    std::vector<std::size_t> first_items; ///< of each run, and then the number of items
    std::vector<std::uint64_t> positions; ///< of each item, for its `BundlePlace`
};

/// Puts `items` into runs. Adding, removing or resizing one changes only the runs near it.
[[nodiscard]] BundleLayout lay_out_bundle(std::span<const BundleItem> items);

/// What a bundle of `runs` is called. `settings` is a hash of all that shapes compressed bytes: the
/// codec, its level and its version.
[[nodiscard]] Digest bundle_name(std::span<const BundleRun> runs, const Digest& settings);

/// A distinct number for each of `names`, which nearly always depends on that name alone.
[[nodiscard]] std::vector<std::uint32_t> stable_ids(std::span<const std::string_view> names);

} // namespace galley
