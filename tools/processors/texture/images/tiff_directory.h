#pragma once

#include <galley/core/bytes.h>

#include <optional>

namespace galley {

/// The tags that are wanted outside libtiff.
enum class TiffTag : std::uint16_t {
    width = 256,
    height = 257,
    bits_per_sample = 258,
    orientation = 274,
    samples_per_pixel = 277,
    sample_format = 339,
};

/// The first directory of a TIFF or BigTIFF file. EXIF data is such a file too.
class TiffDirectory {
public:
    /// Nothing if `head` ends before the directory does. It may be untrusted.
    [[nodiscard]] static std::optional<TiffDirectory> open(Bytes head);

    /// The first integer of `tag`; nothing if it has none within the bytes.
    [[nodiscard]] std::optional<std::uint64_t> value(TiffTag tag) const;

private:
    explicit TiffDirectory(Bytes file) : file_(file) {}

    [[nodiscard]] std::optional<std::uint64_t> number(std::uint64_t at, std::size_t size) const;
    [[nodiscard]] std::size_t entry_size() const { return 4 + 2 * offset_size_; }

    Bytes file_;
    std::size_t offset_size_ = 4;
    std::uint64_t entries_at_ = 0;
    std::uint64_t count_ = 0;
};

} // namespace galley
