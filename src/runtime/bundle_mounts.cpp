#include "runtime/bundle_mounts.h"

#include "runtime/pack_files.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {
namespace {

Error missing(const BundleRecord& bundle, const Error& cause) {
    if (!bundle.remote) {
        return {cause.code, concat("its bundle is missing (", cause.message,
                                   "): the install is incomplete, or was packed again meanwhile")};
    }
    return {cause.code, concat("its group '", bundle.group, "' is remote, and ", bundle.path(),
                               " is not here: open the pack with RemoteContent::open")};
}

std::uint64_t data_size(const BundleIndex& index) {
    if (index.blocks().empty()) return 0;
    return index.blocks().back().offset + index.blocks().back().extent();
}

} // namespace

Error MountedBundle::named(const Error& error) const {
    return {error.code, concat(path_, ": ", error.message)};
}

Result<std::span<const BundleBlock>> MountedBundle::blocks_of(const CatalogEntry& entry) const {
    const Result<std::size_t> run = index_.locate(entry.place.position, entry.size);
    if (!run) return named(run.error());
    return index_.blocks_of(*run);
}

bool MountedBundle::map() {
    std::optional<SharedBytes> mapping = file_->map();
    if (!mapping || mapping->bytes.size() < data_size(index_)) return false;
    mapping_ = *std::move(mapping);
    checked_ = std::vector<std::atomic<bool>>(index_.blocks().size());
    file_.reset();
    return true;
}

Result<Bytes> MountedBundle::mapped_block(const BundleBlock& block) const {
    const Bytes extent =
        mapping_.bytes.subspan(static_cast<std::size_t>(block.offset), block.extent());
    std::atomic<bool>& checked =
        checked_[static_cast<std::size_t>(&block - index_.blocks().data())];
    if (!checked.load(std::memory_order_relaxed)) {
        GALLEY_TRY(block.check(extent));
        checked.store(true, std::memory_order_relaxed);
    }
    return extent.first(block.stored_size);
}

Result<Bytes> MountedBundle::read_block(const BundleBlock& block,
                                        std::span<std::uint8_t> extent) const {
    GALLEY_TRY(read_exactly(*file_, block.offset, extent, "bundle"));
    return block.check(extent);
}

Result<std::optional<Bytes>> MountedBundle::in_place(std::span<const BundleBlock> blocks,
                                                     ByteRange range) const {
    if (file_) return std::nullopt;
    const auto first = static_cast<std::size_t>(range.offset / bundle_block_size);
    const auto last = static_cast<std::size_t>((range.offset + range.size - 1) / bundle_block_size);
    for (const BundleBlock& block : blocks.subspan(first, last + 1 - first)) {
        if (block.codec != Codec::none) return std::nullopt;
        if (const Result<Bytes> sound = mapped_block(block); !sound) return named(sound.error());
    }
    const std::uint64_t start = blocks[first].offset + range.offset % bundle_block_size;
    return mapping_.bytes.subspan(static_cast<std::size_t>(start),
                                  static_cast<std::size_t>(range.size));
}

Result<void> MountedBundle::decode(const BundleBlock& block, std::span<std::uint8_t> into,
                                   BlockDecoder& decoder, Buffer& scratch) const {
    const auto fill = [&]() -> Result<void> {
        if (!file_) {
            GALLEY_LET(const Bytes stored, mapped_block(block));
            return decoder.decode(block.codec, stored, into);
        }
        if (block.codec == Codec::none && block.extent() == into.size()) {
            GALLEY_TRY(read_block(block, into));
            return {};
        }
        if (scratch.size() < block.extent()) scratch.resize(block.extent());
        GALLEY_LET(const Bytes stored, read_block(block, std::span(scratch).first(block.extent())));
        return decoder.decode(block.codec, stored, into);
    };
    if (const Result<void> filled = fill(); !filled) return named(filled.error());
    return {};
}

BundleMounts::BundleMounts(std::shared_ptr<const Directory> pack, const BundleTable& table,
                           const ContentOptions& options)
    : pack_(std::move(pack)), table_(table), most_open_(options.open_bundles),
      most_mapped_(options.mapped_bundles),
      slots_(std::bit_ceil(2 * std::min(most_mapped_, table.size()) + 1)),
      slot_owners_(slots_.size()) {}

/// Where the bundle is, or would be put.
std::size_t BundleMounts::slot_of(std::uint32_t id) const {
    for (std::size_t next = id;; ++next) {
        const std::size_t slot = next & (slots_.size() - 1);
        const MountedBundle* bundle = slots_[slot].load(std::memory_order_acquire);
        if (bundle == nullptr || (bundle->id_ == id && !bundle->forgotten_)) return slot;
    }
}

const MountedBundle* BundleMounts::mapped(std::uint32_t id) const {
    // A slot that was free may have gone to another bundle since.
    const MountedBundle* bundle = slots_[slot_of(id)].load(std::memory_order_acquire);
    return bundle != nullptr && bundle->id_ == id ? bundle : nullptr;
}

Result<BundleMounts::Mount> BundleMounts::open(std::uint32_t id) const {
    GALLEY_LET(const BundleRecord bundle, table_.find(id));
    std::string path = bundle.path();
    Result<std::unique_ptr<File>> file = pack_->open(path);
    if (!file && file.error().code == ErrorCode::not_found) return missing(bundle, file.error());
    if (!file) return file.error();
    Result<BundleIndex> index = read_bundle_index(**file, bundle);
    if (!index) return Error{index.error().code, concat(path, ": ", index.error().message)};
    return std::make_shared<MountedBundle>(id, std::move(path), *std::move(file),
                                           *std::move(index));
}

BundleMounts::Mount BundleMounts::find(std::uint32_t id) {
    if (const Mount& owner = slot_owners_[slot_of(id)]) return owner;
    const auto found = std::ranges::find(open_, id, &MountedBundle::id_);
    if (found == open_.end()) return nullptr;
    std::rotate(found, found + 1, open_.end());
    return open_.back();
}

// Tiny bundles get a quarter of the mappings at most, so that they leave some for large ones.
bool BundleMounts::is_worth_mapping(const BundleIndex& index) const {
    std::uint64_t plain = 0;
    for (const BundleBlock& block : index.blocks())
        plain += block.codec == Codec::none ? block.extent() : 0;
    const std::size_t most = plain >= bundle_block_size ? most_mapped_ : most_mapped_ / 4;
    return plain > data_size(index) / 2 && mapped_count_ < std::min(most, slots_.size() / 2);
}

Result<std::shared_ptr<const MountedBundle>> BundleMounts::mount(std::uint32_t id) {
    std::unique_lock lock(mutex_);
    if (Mount known = find(id)) return known;
    lock.unlock();
    GALLEY_LET(Mount bundle, open(id));
    lock.lock();
    if (Mount opened_meanwhile = find(id)) return opened_meanwhile;

    if (is_worth_mapping(bundle->index_) && bundle->map()) {
        const std::size_t slot = slot_of(id);
        slot_owners_[slot] = bundle;
        slots_[slot].store(bundle.get(), std::memory_order_release);
        ++mapped_count_;
    } else {
        open_.push_back(bundle);
        if (open_.size() > most_open_) open_.erase(open_.begin());
    }
    return bundle;
}

void BundleMounts::forget(std::uint32_t id) {
    const std::lock_guard lock(mutex_);
    if (const Mount& owner = slot_owners_[slot_of(id)]) owner->forgotten_ = true;
    std::erase_if(open_, [id](const Mount& bundle) { return bundle->id_ == id; });
}

} // namespace galley
