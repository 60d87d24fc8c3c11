#include <galley/core/shared_bytes.h>

namespace galley {

SharedBytes share(Buffer buffer) {
    auto owner = std::make_shared<const Buffer>(std::move(buffer));
    const Bytes bytes = *owner;
    return {bytes, std::move(owner)};
}

} // namespace galley
