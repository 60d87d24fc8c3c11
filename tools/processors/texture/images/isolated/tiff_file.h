#pragma once

#include "processors/texture/images/isolated_readers.h"

#include <tiffio.h>

namespace galley {

/// libtiff, opened on bytes in memory, with what it would print kept instead.
class TiffFile {
public:
    /// `bytes` must outlive it. Ask `check` whether it worked.
    explicit TiffFile(Bytes bytes);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;
    ~TiffFile();

    /// Null if the file could not be opened.
    [[nodiscard]] TIFF* get() const { return tiff_; }

    /// A tag of one value, of the type that libtiff gives for it.
    template <class T>
    [[nodiscard]] T field(std::uint32_t tag, T fallback) const {
        TIFFGetField(tiff_, tag, &fallback);
        return fallback;
    }

    /// The first error since the file was opened, or else an error unless `succeeded`.
    [[nodiscard]] Result<void> check(bool succeeded) const;

    /// The first warning since the file was opened. Those while opening are about tags that libtiff
    /// does not know; later ones are about the pixels.
    [[nodiscard]] const std::string& warning() const { return warning_; }

private:
    static TiffFile& of(thandle_t handle) { return *static_cast<TiffFile*>(handle); }

    Bytes bytes_;
    std::uint64_t at_ = 0;
    std::string error_;
    std::string warning_;
    TIFF* tiff_ = nullptr;
};

} // namespace galley
