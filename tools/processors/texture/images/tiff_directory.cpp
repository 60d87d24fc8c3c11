#include "processors/texture/images/tiff_directory.h"

namespace galley {
namespace {

/// 0 for a type that is no unsigned integer.
std::size_t size_of_type(std::uint64_t type) {
    switch (type) {
    case 1: return 1;
    case 3: return 2;
    case 4: return 4;
    case 16: return 8;
    default: return 0;
    }
}

} // namespace

std::optional<TiffDirectory> TiffDirectory::open(Bytes head) {
    constexpr std::uint64_t big_tiff = 43;
    TiffDirectory directory(head);
    const bool big = directory.number(2, 2) == big_tiff;
    const std::size_t offset_size = directory.offset_size_ = big ? 8 : 4;
    const std::size_t count_size = big ? 8 : 2;
    const std::optional<std::uint64_t> at = directory.number(offset_size, offset_size);
    const std::optional<std::uint64_t> count = at ? directory.number(*at, count_size) : at;
    if (!count) return {};
    directory.entries_at_ = *at + count_size;
    directory.count_ = *count;
    if (*count > (head.size() - directory.entries_at_) / directory.entry_size()) return {};
    return directory;
}

std::optional<std::uint64_t> TiffDirectory::value(TiffTag tag) const {
    for (std::uint64_t index = 0; index < count_; ++index) {
        const std::uint64_t entry = entries_at_ + index * entry_size();
        if (number(entry, 2) != static_cast<std::uint64_t>(tag)) continue;
        const std::size_t size = size_of_type(*number(entry + 2, 2));
        const std::uint64_t count = *number(entry + 4, offset_size_);
        if (size == 0 || count == 0) return {};
        // Values that fit stand where their offset would.
        const std::uint64_t field = entry + 4 + offset_size_;
        return number(count <= offset_size_ / size ? field : *number(field, offset_size_), size);
    }
    return {};
}

std::optional<std::uint64_t> TiffDirectory::number(std::uint64_t at, std::size_t size) const {
    if (!fits(at, size, file_.size())) return {};
    const bool big_endian = file_[0] == 'M';
    std::uint64_t result = 0;
    for (std::size_t byte = 0; byte < size; ++byte) {
        result = result << 8 | file_[at + (big_endian ? byte : size - 1 - byte)];
    }
    return result;
}

} // namespace galley
