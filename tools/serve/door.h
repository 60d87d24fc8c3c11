#pragma once

#include <galley_internal/runtime/cook_protocol.h>

#include <functional>
#include <list>
#include <thread>

namespace galley::serve {

/// Lets clients in through one listener, and gives each a thread, so that one that stalls stalls
/// alone. Their number is bounded. Those who have not yet shown the token are counted apart, and
/// the oldest makes way for a new one, so silent connections keep nobody out.
class Door {
public:
    static constexpr std::size_t most_clients = 64;
    static constexpr std::size_t most_strangers = 32;

    /// Talks with a client that was admitted, on that client's thread.
    using Host = std::function<void(protocol::Link& client)>;

    /// With an empty `token` the listener is a local one, and only this user is admitted.
    Door(Socket listener, Bell bell, std::string token, Host host);

    /// Cancels every link, and waits until `host` has returned from each.
    ~Door();

private:
    struct Visit {
        enum class Stage : std::uint8_t { stranger, admitted, leaving, gone };

        explicit Visit(Socket socket) : link(std::move(socket)) {}

        protocol::Link link;
        std::atomic<Stage> stage = Stage::stranger;
        std::jthread thread;
    };

    void keep();
    void let_in(Socket socket);
    void attend(Visit& visit, bool is_full);

    Socket listener_;
    Bell bell_;
    std::string token_;
    Host host_;
    std::atomic<bool> closing_ = false;
    std::list<Visit> visits_; ///< the keeper's own, the oldest first
    std::thread keeper_;
};

} // namespace galley::serve
