#include "serve/seat.h"

#include "os/path.h"
#include "os/system.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>
#include <galley_internal/runtime/cook_protocol.h>

namespace galley::serve {
namespace {

Error with_way_out(const Error& error) {
    return {ErrorCode::io,
            concat("there is no place for the server's socket: ", error.message,
                   "; mend that, or set GALLEY_SOCKET_DIR for the server and its games")};
}

} // namespace

Result<Seat> Seat::take(const Project& project, const Flavor& flavor) {
    GALLEY_TRY(create_folders(project.state_folder()));
    const std::string path = concat(project.state_folder(), '/', flavor.name(), ".server");
    GALLEY_LET(FileLock lock, FileLock::open(path));
    GALLEY_LET(const bool was_free, lock.try_lock());
    if (!was_free) {
        const Result<Buffer> holder = read_file(path);
        return Error{ErrorCode::invalid,
                     concat("cooked/", flavor.name(), " has a server already: ",
                            holder && !holder->empty() ? text_of(*holder) : "another process")};
    }
    lock.describe_holder(concat("process ", process_id()));
    return Seat(std::move(lock), protocol::socket_path(project.cooked_folder(flavor)));
}

Result<Socket> Seat::listen() const {
    const Result<SocketAddress> address = SocketAddress::local(socket_path_);
    if (!address) return with_way_out(address.error());
    const Result<void> folder = make_private_folder(std::string(folder_of(socket_path_)));
    if (!folder) return with_way_out(folder.error());
    // The lock does not show a server whose state folder was deleted under it.
    if (Socket::connect(*address))
        return Error{ErrorCode::invalid,
                     concat("a server is listening on ", socket_path_, " already")};
    GALLEY_TRY(remove_file(socket_path_));
    Result<Socket> socket = Socket::listen(*address);
    if (socket) return socket;
    return with_way_out({.message = concat(socket_path_, ": ", socket.error().message)});
}

} // namespace galley::serve
