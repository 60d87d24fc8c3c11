#pragma once

#include "runtime/reload/connections.h"

#include <galley/runtime/vfs.h>

namespace galley::reload {

/// Where the payloads of a change are.
struct Origins {
    std::shared_ptr<Connections> server;
    std::shared_ptr<const Directory> tree = {}; ///< null on a device that has no files
};

/// Waits for the server's next change, and checks all of it.
[[nodiscard]] Result<ContentChange> receive_change(protocol::Link& server, const Origins& origins);

} // namespace galley::reload
