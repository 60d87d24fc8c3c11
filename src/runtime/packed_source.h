#pragma once

#include "runtime/block_cache.h"
#include "runtime/bundle_mounts.h"
#include "runtime/open_catalog.h"

namespace galley {

/// A pack. No byte is handed out before its block has been checked.
class PackedSource final : public ContentSource {
public:
    /// `table` is that of `catalog`.
    PackedSource(std::shared_ptr<const Directory> pack, OpenCatalog catalog,
                 const BundleTable& table, const ContentOptions& options)
        : catalog_(std::move(catalog)), mounts_(std::move(pack), table, options),
          cache_(options.block_cache_size) {}

    [[nodiscard]] const CatalogReader& catalog() const override { return catalog_.reader; }

    [[nodiscard]] Result<Payload> read(const CatalogEntry& entry, ByteRange range,
                                       Allocator& allocator) const override;

    /// Has the bundle opened anew when it is next needed.
    void forget(std::uint32_t bundle) const { mounts_.forget(bundle); }

private:
    struct Workspace {
        BlockDecoder decoder;
        Buffer scratch;
    };

    [[nodiscard]] Result<void> copy_out(const MountedBundle& bundle,
                                        std::span<const BundleBlock> blocks, BlockKey key,
                                        std::size_t offset, std::span<std::uint8_t> into) const;
    [[nodiscard]] Result<BlockCache::Part> part_of(const MountedBundle& bundle,
                                                   const BundleBlock& block, BlockKey key,
                                                   ByteRange range) const;
    [[nodiscard]] Result<void> decode(const MountedBundle& bundle, const BundleBlock& block,
                                      std::span<std::uint8_t> into) const;

    OpenCatalog catalog_;
    mutable BundleMounts mounts_;
    mutable BlockCache cache_;
    mutable std::mutex idle_mutex_;
    mutable std::vector<std::unique_ptr<Workspace>> idle_;
};

} // namespace galley
