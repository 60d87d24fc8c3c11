#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

#include <string>

namespace galley {

/// The whole file at `path`, which is UTF-8 on every system. The error names the path; its code is
/// `not_found` if nothing is there.
[[nodiscard]] Result<Buffer> read_file(const std::string& path);

} // namespace galley
