#pragma once

#include "cook/project/project.h"
#include "os/open_file.h"

#include <galley_internal/core/socket.h>

namespace galley::serve {

/// The right to be the one server of a cooked tree, and the local socket that goes with it.
class Seat {
public:
    /// Fails if the tree has a server, whichever user or machine runs that.
    [[nodiscard]] static Result<Seat> take(const Project& project, const Flavor& flavor);

    [[nodiscard]] const std::string& socket_path() const { return socket_path_; }

    /// Makes the socket, in place of any that a killed server has left.
    [[nodiscard]] Result<Socket> listen() const;

private:
    Seat(FileLock lock, std::string socket_path)
        : lock_(std::move(lock)), socket_path_(std::move(socket_path)) {}

    FileLock lock_;
    std::string socket_path_;
};

} // namespace galley::serve
