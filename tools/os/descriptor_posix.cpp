#include "os/descriptor.h"

#include <galley/core/text.h>

#include <cerrno>
#include <system_error>

#include <unistd.h>

namespace galley {

Descriptor::~Descriptor() {
    if (handle_ >= 0) ::close(handle_);
}

Error system_error(std::string_view verb, std::string_view path) {
    const int code = errno;
    return {code == ENOENT || code == ENOTDIR ? ErrorCode::not_found : ErrorCode::io,
            concat("cannot ", verb, ' ', path, ": ", std::generic_category().message(code))};
}

} // namespace galley
