#include "processors/texture/images/isolated/tiff_file.h"

#include <cstdio>

namespace galley {
namespace {

int keep_first(TIFF* /*tiff*/, void* kept, const char* /*module*/, const char* format,
               va_list values) {
    std::string& message = *static_cast<std::string*>(kept);
    char text[256];
    if (message.empty() && std::vsnprintf(text, sizeof text, format, values) > 0)
        message = printable(text);
    return 1; // so that nothing is printed
}

} // namespace

TiffFile::TiffFile(Bytes bytes) : bytes_(bytes) {
    const auto read = [](thandle_t handle, void* out, tmsize_t size) -> tmsize_t {
        TiffFile& file = of(handle);
        const Bytes rest =
            file.bytes_.subspan(std::min<std::uint64_t>(file.at_, file.bytes_.size()));
        const Bytes part = rest.first(std::min(static_cast<std::size_t>(size), rest.size()));
        std::ranges::copy(part, static_cast<std::uint8_t*>(out));
        file.at_ += part.size();
        return std::ssize(part);
    };
    const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
    const auto seek = [](thandle_t handle, toff_t offset, int from) -> toff_t {
        TiffFile& file = of(handle);
        const toff_t base = from == SEEK_SET ? 0 : from == SEEK_CUR ? file.at_ : file.bytes_.size();
        return file.at_ = base + offset;
    };
    const auto close = [](thandle_t) { return 0; };
    const auto size = [](thandle_t handle) -> toff_t { return of(handle).bytes_.size(); };

    TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options, keep_first, &error_);
    TIFFOpenOptionsSetWarningHandlerExtR(options, keep_first, &warning_);
    tiff_ = TIFFClientOpenExt("TIFF", "rm", this, read, write, seek, close, size, nullptr, nullptr,
                              options);
    TIFFOpenOptionsFree(options);
    if (tiff_ != nullptr) error_.clear();
    warning_.clear();
}

TiffFile::~TiffFile() {
    if (tiff_ != nullptr) TIFFClose(tiff_);
}

Result<void> TiffFile::check(bool succeeded) const {
    if (succeeded && error_.empty()) return {};
    return tiff_errors.damaged(error_.empty() ? "libtiff gives no cause" : error_);
}

} // namespace galley
