#pragma once

#include "serve/broadcast.h"
#include "serve/messages.h"

#include <galley/runtime/vfs.h>

namespace galley::serve {

/// What a session needs of its server. Each is called on the session's thread, and may block it.
struct Services {
    Broadcast* broadcast = nullptr;
    std::shared_ptr<const Directory> tree;

    std::function<Result<CookAnswer>(const CookOrder&, OnProgress)> cook;
    std::function<Result<Preview>(const PreviewRequest&, OnProgress)> preview;

    /// Hears of each address that a game asks for, the first time.
    std::function<void(std::string_view address)> on_wish;

    /// Hears that a subscriber has come or gone.
    std::function<void(Audience audience, bool has_come)> on_visit;
};

/// Answers an admitted client until it leaves or sends nonsense. One that is not local may only
/// read the cooked tree and subscribe to its changes.
void hold_session(protocol::Link& client, bool is_local, const Services& services);

} // namespace galley::serve
