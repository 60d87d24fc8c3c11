#pragma once

#include <galley_internal/runtime/cook_protocol.h>

#include <condition_variable>
#include <mutex>

namespace galley::reload {

/// How a server is reached.
struct Route {
    SocketAddress address;
    std::string name; ///< for messages
    std::string token = {};
    bool is_local = false;

    /// A connection that has still to be greeted; null if there is plainly no server, or one of
    /// another user. Allocates nothing then.
    [[nodiscard]] std::unique_ptr<protocol::Link> dial() const;

    /// `error`, saying which server it is about.
    [[nodiscard]] Error blame(const Error& error) const;
};

/// The connections over which payloads are read, apart from the one that brings changes so that a
/// large payload delays no news. They are opened as loads need them. Any thread may call.
class Connections {
public:
    explicit Connections(Route route) : route_(std::move(route)) {}

    [[nodiscard]] const Route& route() const { return route_; }

    /// As `protocol::fetch`.
    [[nodiscard]] Result<void> fetch(const protocol::Read& read, std::span<std::uint8_t> into);

    /// Cancels each `fetch` that is under way.
    void interrupt();

private:
    struct Slot {
        std::unique_ptr<protocol::Link> link;
        bool is_busy = false;
    };

    Route route_;
    std::mutex mutex_;
    std::condition_variable freed_;
    std::array<Slot, 4> slots_;
    std::uint64_t interruptions_ = 0;
};

} // namespace galley::reload
