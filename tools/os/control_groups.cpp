#include "os/control_groups.h"

#include "os/open_file.h"

#include <galley/core/text.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace galley {
namespace {

/// Empty if it cannot be read. The kernel's files tell no size beforehand.
std::string text_in(const std::string& path) {
    std::array<std::uint8_t, 16384> buffer = {};
    Result<InputFile> file = InputFile::open(path);
    const Result<std::size_t> size = file ? file->read(buffer) : file.error();
    return std::string(text_of(buffer).substr(0, size ? *size : 0));
}

/// The least number in the file `name` of `group` and of each group above it. One that is missing
/// or says "max" sets no limit. A container may have its own group mounted as the topmost.
std::uint64_t least_limit(std::string_view mount, std::string_view group, std::string_view name) {
    const std::string text = text_in(concat(mount, group, '/', name));
    std::uint64_t limit = UINT64_MAX;
    std::from_chars(text.data(), text.data() + text.size(), limit);
    if (!group.starts_with('/')) return limit;
    return std::min(limit, least_limit(mount, group.substr(0, group.rfind('/')), name));
}

std::string_view take_until(std::string_view& text, char end) {
    const std::string_view taken = text.substr(0, text.find(end));
    text.remove_prefix(std::min(text.size(), taken.size() + 1));
    return taken;
}

} // namespace

std::uint64_t memory_limit_of_groups(const std::string& membership, const std::string& root) {
    const std::string lines = text_in(membership);
    std::uint64_t limit = UINT64_MAX;
    for (std::string_view rest = lines; !rest.empty();) {
        // NUMBER:CONTROLLERS:GROUP. Version 2 has one line, without controllers.
        std::string_view group = take_until(rest, '\n');
        take_until(group, ':');
        const std::string_view controllers = take_until(group, ':');
        if (controllers.empty()) {
            limit = std::min(limit, least_limit(root, group, "memory.max"));
        } else if (concat(',', controllers, ',').find(",memory,") != std::string::npos) {
            const std::string mount = concat(root, '/', controllers);
            limit = std::min(limit, least_limit(mount, group, "memory.limit_in_bytes"));
        }
    }
    return limit;
}

} // namespace galley
