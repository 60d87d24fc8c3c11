#include "runtime/reload/connections.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley::reload {

std::unique_ptr<protocol::Link> Route::dial() const {
    std::optional<Socket> socket = Socket::connect(address);
    if (!socket || (is_local && !socket->peer_is_this_user())) return nullptr;
    return std::make_unique<protocol::Link>(*std::move(socket));
}

Error Route::blame(const Error& error) const {
    return {error.code, concat("the cook server at ", name, ": ", error.message)};
}

Result<void> Connections::fetch(const protocol::Read& read, std::span<std::uint8_t> into) {
    std::unique_lock lock(mutex_);
    const std::uint64_t interruptions = interruptions_;
    auto slot = slots_.end();
    freed_.wait(lock, [&] {
        slot = std::ranges::find(slots_, false, &Slot::is_busy);
        return slot != slots_.end() || interruptions_ != interruptions;
    });

    Result<void> outcome;
    for (bool is_new = false; !is_new;) {
        if (interruptions_ != interruptions) {
            outcome = Error{ErrorCode::cancelled, "the load was given up"};
            break;
        }
        is_new = !slot->link;
        if (is_new) slot->link = route_.dial();
        if (!slot->link) {
            outcome = Error{ErrorCode::io, "it is not running"};
            break;
        }
        slot->is_busy = true;
        lock.unlock();
        outcome = is_new ? greet(*slot->link, route_.token) : Result<void>();
        if (outcome) outcome = protocol::fetch(*slot->link, read, into);
        lock.lock();
        slot->is_busy = false;
        if (!outcome || interruptions_ != interruptions) slot->link = nullptr;
        // A connection that had lain idle may have been to a server that has since been restarted.
        if (outcome || outcome.error().code != ErrorCode::io) break;
    }
    freed_.notify_all();
    if (!outcome) return route_.blame(outcome.error());
    return {};
}

void Connections::interrupt() {
    const std::scoped_lock lock(mutex_);
    ++interruptions_;
    for (const Slot& slot : slots_) {
        if (slot.is_busy) slot.link->cancel();
    }
    freed_.notify_all();
}

} // namespace galley::reload
