// What applying a patch reads: the patch, and the bundles that are installed.

#pragma once

#include <galley/runtime/patch.h>
#include <galley_internal/formats/patch.h>
#include <galley_internal/formats/patch_plan.h>

#include <deque>

namespace galley {

/// The segments of a patch, in order.
class SegmentReader {
public:
    /// `patch` must outlive the reader.
    explicit SegmentReader(const File& patch) : patch_(&patch) {}

    /// Checks every frame and the end of the file, calling `between` after each frame. It is for a
    /// reader that is not used otherwise.
    [[nodiscard]] Result<void> check(FunctionRef<Result<void>()> between);

    /// Valid until the next call. It is an error if the segment makes more than `most` bytes.
    [[nodiscard]] Result<PatchSegment> next(std::uint64_t most);

    /// An error if there are more segments.
    [[nodiscard]] Result<void> expect_end();

private:
    [[nodiscard]] Result<PatchFrame> read_frame();

    const File* patch_;
    std::uint64_t offset_ = PatchHeader::stored_size;
    Buffer stored_, decoded_;
    ByteReader rest_ = ByteReader(Bytes());
    BlockDecoder decoder_;
};

/// A block that has been checked and decoded.
struct LoadedBlock {
    const BundleRecord* bundle = nullptr;
    BundleBlock block;
    Buffer stored;
    Buffer decoded; ///< empty if it is stored plain

    [[nodiscard]] Bytes bytes() const { return block.codec == Codec::none ? stored : decoded; }
};

/// Reads the local bundles of a folder. It keeps the last few files and blocks, since a patch goes
/// through them nearly in order. Every error names the bundle's file.
class InstalledBundles {
public:
    /// `folder`, and every record that is passed later, must outlive this.
    explicit InstalledBundles(const Directory& folder) : folder_(&folder) {}

    /// Whether the bundle's file is there, with undamaged tables and the right name in them.
    [[nodiscard]] Result<void> check(const BundleRecord& bundle);

    /// Passes `size` bytes from `offset` of the payload at `place` to `take`, piece by piece.
    /// `take` may use this object too.
    [[nodiscard]] Result<void> read(InstalledPlace place, std::uint64_t offset, std::uint64_t size,
                                    FunctionRef<Result<void>(Bytes)> take);

    /// The block at `index` in the run that `place` lies in, or null if the run is shorter.
    [[nodiscard]] Result<std::shared_ptr<const LoadedBlock>> block(InstalledPlace place,
                                                                   std::uint64_t index);

    /// Drops what is kept of `bundle`, before its file is replaced.
    void forget(const BundleRecord& bundle);

private:
    struct OpenBundle {
        const BundleRecord* record;
        std::unique_ptr<File> file;
        BundleIndex index;
    };

    [[nodiscard]] Result<const OpenBundle*> open(const BundleRecord& record);
    [[nodiscard]] Result<LoadedBlock> load(const OpenBundle& bundle, const BundleBlock& block);

    const Directory* folder_;
    std::deque<OpenBundle> bundles_;
    std::deque<std::shared_ptr<const LoadedBlock>> blocks_;
    BlockDecoder decoder_;
};

} // namespace galley
