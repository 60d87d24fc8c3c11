#pragma once

#include <galley_internal/core/host_file.h>
#include <galley_internal/formats/bundle.h>

namespace galley {

/// A bundle on the disk, which may be damaged. It holds no file open, so there may be many.
class BundleFile {
public:
    /// Reads and checks its tables.
    [[nodiscard]] static Result<BundleFile> open(std::string path);

    [[nodiscard]] const BundleIndex& index() const { return index_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// The stored bytes of one of its blocks, if they are undamaged.
    [[nodiscard]] Result<Buffer> read(const BundleBlock& block) const;

    /// Reads every block.
    [[nodiscard]] Result<void> check_blocks() const;

    /// SHA-256 of the whole file.
    [[nodiscard]] Result<Digest> hash() const;

private:
    BundleFile(std::string path, std::uint64_t size, BundleIndex index)
        : path_(std::move(path)), size_(size), index_(std::move(index)) {}

    std::string path_;
    std::uint64_t size_;
    BundleIndex index_;
};

/// Fills all of `into` from `offset` on, or fails.
[[nodiscard]] Result<void> read_exactly(const HostFile& file, std::uint64_t offset,
                                        std::span<std::uint8_t> into);

/// SHA-256 of `size` bytes from `offset` on, which are never all in memory.
[[nodiscard]] Result<Digest> hash_range(const HostFile& file, std::uint64_t offset,
                                        std::uint64_t size);

} // namespace galley
