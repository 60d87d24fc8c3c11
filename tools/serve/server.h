// `galley serve`. One thread watches and cooks; each client has another (door.h, session.h). They
// meet in two places only: the cook's thread appends to the broadcast, and takes orders. So content
// is served while a cook runs, and no client can make the cook wait.

#pragma once

#include "serve/audience.h"
#include "serve/messages.h"

#include <galley/runtime/reload.h>

namespace galley::serve {

/// Hears what a server does.
struct Observer {
    /// Its folders are being watched: at the start, and when that has changed.
    std::function<void(const Project& project, const std::string& polling_reason)> on_watch;

    /// A turn has done something, or was ordered. The first always counts.
    std::function<void(const TurnReport& turn)> on_turn;

    /// A subscriber has come or gone. Called on its own thread.
    std::function<void(Audience audience, bool has_come)> on_visit;
};

struct ServerOptions {
    CookOptions cook; ///< as for a `ResidentCook`
    bool always_poll = false;

    /// Where to listen besides the local socket. The token may not be empty.
    std::optional<ServerAddress> network = {};
};

class Server {
public:
    /// Makes its sockets, but answers nobody before `run`. `jobs` must outlive it.
    [[nodiscard]] static Result<Server> open(const Project& project, ServerOptions options,
                                             JobSystem& jobs);

    Server(Server&&) noexcept;
    ~Server();

    [[nodiscard]] const std::string& socket_path() const;

    /// That of `ServerOptions::network`, as the system has chosen it if it was 0.
    [[nodiscard]] std::uint16_t port() const;

    /// Cooks everything, then watches, cooks and answers until `stop`, and settles. For one call.
    [[nodiscard]] Result<void> run(const Observer& observer);

    // Any thread may call these.

    /// Makes `run` return after the turn under way.
    void stop();

    /// How far the turn under way has come. It is all zeros for a preview, and nothing when idle.
    [[nodiscard]] std::optional<Progress> progress() const;

    /// As `Cook::save_progress`.
    void save_progress();

    /// Saves progress and removes the socket, for a process that will end in the middle of a turn.
    void abandon();

private:
    class State;

    explicit Server(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

} // namespace galley::serve
