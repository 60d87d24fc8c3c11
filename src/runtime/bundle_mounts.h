// The bundles of a pack that are in use. A pack may have tens of thousands, more than a process may
// open or map, so both are bounded. Payloads point into a mapping for as long as their source
// lives: the first bundles that gain by it are mapped for good, and all others are read through
// files, of which the least recently used is closed.

#pragma once

#include <galley/runtime/content.h>
#include <galley_internal/formats/bundle.h>
#include <galley_internal/formats/bundle_table.h>

#include <atomic>
#include <mutex>

namespace galley {

/// An open bundle whose tables are checked. Its errors name it. Any thread may call.
class MountedBundle {
public:
    MountedBundle(std::uint32_t id, std::string path, std::unique_ptr<File> file, BundleIndex index)
        : id_(id), path_(std::move(path)), file_(std::move(file)), index_(std::move(index)) {}

    /// The blocks of the run that holds `entry`.
    [[nodiscard]] Result<std::span<const BundleBlock>> blocks_of(const CatalogEntry& entry) const;

    /// `range` of the run of `blocks`, checked, where it lies. Nothing unless it is mapped and
    /// plain. The range is not empty.
    [[nodiscard]] Result<std::optional<Bytes>> in_place(std::span<const BundleBlock> blocks,
                                                        ByteRange range) const;

    /// Checks `block`, one of ours, and decompresses it. `into` has its size.
    [[nodiscard]] Result<void> decode(const BundleBlock& block, std::span<std::uint8_t> into,
                                      BlockDecoder& decoder, Buffer& scratch) const;

private:
    friend class BundleMounts;

    [[nodiscard]] bool map();
    [[nodiscard]] Result<Bytes> mapped_block(const BundleBlock& block) const;
    [[nodiscard]] Result<Bytes> read_block(const BundleBlock& block,
                                           std::span<std::uint8_t> extent) const;
    [[nodiscard]] Error named(const Error& error) const;

    std::uint32_t id_;
    std::string path_;
    std::unique_ptr<File> file_; ///< null once it is mapped
    BundleIndex index_;
    SharedBytes mapping_;
    mutable std::vector<std::atomic<bool>> checked_; ///< for each block of the mapping
    std::atomic<bool> forgotten_ = false;
};

/// Opens bundles when they are asked for. Any thread may call.
class BundleMounts {
public:
    BundleMounts(std::shared_ptr<const Directory> pack, const BundleTable& table,
                 const ContentOptions& options);

    /// The bundle if it is mapped, which it then stays. Takes no lock.
    [[nodiscard]] const MountedBundle* mapped(std::uint32_t id) const;

    /// The bundle, opened if it was not.
    [[nodiscard]] Result<std::shared_ptr<const MountedBundle>> mount(std::uint32_t id);

    /// Has the file opened anew next time, for one that was replaced.
    void forget(std::uint32_t id);

private:
    using Mount = std::shared_ptr<MountedBundle>;

    [[nodiscard]] Result<Mount> open(std::uint32_t id) const;
    [[nodiscard]] Mount find(std::uint32_t id);
    [[nodiscard]] std::size_t slot_of(std::uint32_t id) const;
    [[nodiscard]] bool is_worth_mapping(const BundleIndex& index) const;

    std::shared_ptr<const Directory> pack_;
    BundleTable table_;
    std::size_t most_open_, most_mapped_;

    /// A hash table that is only added to, and never full.
    std::vector<std::atomic<MountedBundle*>> slots_;

    std::mutex mutex_;
    std::vector<Mount> slot_owners_;
    std::size_t mapped_count_ = 0;
    std::vector<Mount> open_; ///< the most recently used last
};

} // namespace galley
