#include "runtime/patch_input.h"

#include "runtime/pack_files.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

constexpr std::size_t files_kept = 8;
constexpr std::size_t blocks_kept = 8;

Error in_bundle(const BundleRecord& bundle, const Error& error) {
    return {error.code, concat("the installed ", bundle.path(), ": ", error.message)};
}

} // namespace

Result<PatchFrame> SegmentReader::read_frame() {
    stored_.resize(sizeof(PatchFrame));
    GALLEY_TRY(read_exactly(*patch_, offset_, stored_, "patch"));
    const auto frame = load<PatchFrame>(stored_.data());
    if (frame.stored_size <= frame.size && frame.size <= patch_frame_limit) {
        stored_.resize(sizeof frame + frame.stored_size);
        GALLEY_TRY(read_exactly(*patch_, offset_, stored_, "patch"));
        if (PatchFrame::checksum_of(stored_, offset_) == frame.checksum) {
            offset_ += stored_.size();
            return frame;
        }
    }
    return damaged_patch(concat("the frame at byte ", offset_, " does not match its checksum"));
}

Result<void> SegmentReader::check(FunctionRef<Result<void>()> between) {
    for (bool is_last = false; !is_last;) {
        GALLEY_LET(const PatchFrame frame, read_frame());
        GALLEY_TRY(between());
        is_last = frame.size == 0;
    }
    GALLEY_LET(const std::uint64_t size, patch_->size());
    if (size != offset_) return damaged_patch("it goes on after its end");
    return {};
}

Result<PatchSegment> SegmentReader::next(std::uint64_t most) {
    if (rest_.rest().empty()) {
        GALLEY_LET(const PatchFrame frame, read_frame());
        Bytes bytes = Bytes(stored_).subspan(sizeof frame);
        if (frame.stored_size < frame.size) {
            decoded_.resize(frame.size);
            if (Result<void> done = decoder_.decode(Codec::zstd, bytes, decoded_); !done) {
                if (done.error().code == ErrorCode::unsupported) return std::move(done).error();
                return damaged_patch("a frame does not decompress");
            }
            bytes = decoded_;
        }
        rest_ = ByteReader(bytes);
    }
    GALLEY_LET(PatchSegment segment, PatchSegment::read(rest_));
    if (segment.size > most) return damaged_patch("a segment is longer than its payload");
    return segment;
}

Result<void> SegmentReader::expect_end() {
    if (rest_.rest().empty()) {
        GALLEY_LET(const PatchFrame frame, read_frame());
        if (frame.size == 0) return {};
    }
    return damaged_patch("it holds more than the new build needs");
}

Result<const InstalledBundles::OpenBundle*> InstalledBundles::open(const BundleRecord& record) {
    const auto kept = std::ranges::find(bundles_, &record, &OpenBundle::record);
    if (kept != bundles_.end()) return &*kept;

    Result<std::unique_ptr<File>> opened = folder_->open(record.path());
    if (!opened && opened.error().code == ErrorCode::not_found)
        return in_bundle(record, {ErrorCode::invalid, "it is missing"});
    GALLEY_LET(std::unique_ptr<File> file, std::move(opened));
    Result<BundleIndex> index = read_bundle_index(*file, record);
    if (!index) return in_bundle(record, index.error());
    if (bundles_.size() == files_kept) bundles_.pop_front();
    bundles_.push_back({&record, std::move(file), *std::move(index)});
    return &bundles_.back();
}

Result<void> InstalledBundles::check(const BundleRecord& bundle) {
    GALLEY_TRY(open(bundle));
    return {};
}

Result<LoadedBlock> InstalledBundles::load(const OpenBundle& bundle, const BundleBlock& block) {
    LoadedBlock loaded = {
        .bundle = bundle.record, .block = block, .stored = Buffer(block.extent())};
    GALLEY_TRY(read_exactly(*bundle.file, block.offset, loaded.stored, "bundle"));
    GALLEY_TRY(block.check(loaded.stored));
    loaded.stored.resize(block.stored_size);
    if (block.codec != Codec::none) {
        loaded.decoded.resize(block.size);
        GALLEY_TRY(decoder_.decode(block.codec, loaded.stored, loaded.decoded));
    }
    return loaded;
}

Result<std::shared_ptr<const LoadedBlock>> InstalledBundles::block(InstalledPlace place,
                                                                   std::uint64_t index) {
    GALLEY_LET(const OpenBundle* const bundle, open(*place.bundle));
    const Result<std::size_t> run = bundle->index.locate(place.position, 0);
    if (!run) return in_bundle(*place.bundle, run.error());
    const std::span<const BundleBlock> blocks = bundle->index.blocks_of(*run);
    if (index >= blocks.size()) return nullptr;

    const BundleBlock& wanted = blocks[static_cast<std::size_t>(index)];
    for (const auto& kept : blocks_) {
        if (kept->bundle == place.bundle && kept->block.offset == wanted.offset) return kept;
    }
    Result<LoadedBlock> loaded = load(*bundle, wanted);
    if (!loaded) return in_bundle(*place.bundle, loaded.error());
    if (blocks_.size() == blocks_kept) blocks_.pop_front();
    return blocks_.emplace_back(std::make_shared<const LoadedBlock>(*std::move(loaded)));
}

Result<void> InstalledBundles::read(InstalledPlace place, std::uint64_t offset, std::uint64_t size,
                                    FunctionRef<Result<void>(Bytes)> take) {
    for (std::uint64_t at = run_offset_of(place.position) + offset; size > 0;) {
        GALLEY_LET(const auto loaded, block(place, at / bundle_block_size));
        const auto start = static_cast<std::size_t>(at % bundle_block_size);
        if (!loaded || start >= loaded->bytes().size())
            return in_bundle(*place.bundle, {ErrorCode::invalid, "it lacks a part of a payload"});
        const Bytes rest = loaded->bytes().subspan(start);
        const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(size, rest.size()));
        GALLEY_TRY(take(rest.first(count)));
        at += count;
        size -= count;
    }
    return {};
}

void InstalledBundles::forget(const BundleRecord& bundle) {
    std::erase_if(bundles_, [&](const OpenBundle& kept) { return kept.record == &bundle; });
    std::erase_if(blocks_, [&](const auto& kept) { return kept->bundle == &bundle; });
}

} // namespace galley
