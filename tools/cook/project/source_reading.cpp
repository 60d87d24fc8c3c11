#include "cook/project/source_reading.h"

#include "os/open_file.h"

#include <algorithm>

namespace galley {

std::optional<FileHead> head_of(const SourceFile& file, Buffer& scratch) {
    scratch.resize(std::min<std::uint64_t>(file.stamp.size, head_size));
    Result<InputFile> input = InputFile::open(file.path());
    const Result<std::size_t> size = input ? input->read(scratch) : input.error();
    if (!size) return std::nullopt;
    return FileHead{Bytes(scratch).first(*size), file.stamp.size};
}

bool is_settled(const FileStamp& stamp, std::int64_t time) {
    // Twice the longest that the kernel's coarse clock stands still; or FAT's two seconds, for a
    // time that looks rounded.
    constexpr std::int64_t second = 1'000'000'000;
    const std::int64_t tick = stamp.changed % second == 0 ? 2 * second : second / 50;
    return stamp.changed + tick <= time;
}

} // namespace galley
