#pragma once

#include <galley/core/bytes.h>

#include <memory>

namespace galley {

/// Bytes that stay valid while a copy of this lives.
struct SharedBytes {
    Bytes bytes;
    std::shared_ptr<const void> owner;
};

/// `buffer`, moved to where it can be shared.
[[nodiscard]] SharedBytes share(Buffer buffer);

} // namespace galley
