// Linux's control groups, by which a container or a job scheduler limits a process.

#pragma once

#include <cstdint>
#include <string>

namespace galley {

/// The least memory limit of the groups that the file `membership` lists, and of those above them;
/// `UINT64_MAX` if none has one. `root` is where the groups are mounted, of version 1 or 2.
[[nodiscard]] std::uint64_t memory_limit_of_groups(const std::string& membership,
                                                   const std::string& root);

} // namespace galley
