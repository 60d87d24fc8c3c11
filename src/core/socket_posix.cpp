#include <galley_internal/core/socket.h>

#include <galley/core/text.h>

#include <cerrno>
#include <system_error>

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace galley {
namespace {

constexpr int socket_flags = SOCK_NONBLOCK | SOCK_CLOEXEC;

/// Of the call that has just failed.
std::string reason() {
    return std::generic_category().message(errno);
}

int descriptor(std::intptr_t handle) {
    return static_cast<int>(handle);
}

const sockaddr* native(const SocketAddress& address) {
    return reinterpret_cast<const sockaddr*>(address.bytes.data());
}

void set_option(int socket, int level, int option, int value) {
    ::setsockopt(socket, level, option, &value, sizeof value);
}

/// What a listener accepts inherits its options.
int open_socket(const SocketAddress& address) {
    const int family = native(address)->sa_family;
    const int socket = ::socket(family, SOCK_STREAM | socket_flags, 0);
    if (socket < 0 || family == AF_UNIX) return socket;
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, 5);
    set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, 2);
    return socket;
}

std::optional<std::size_t> moved(ssize_t count) {
    if (count > 0) return static_cast<std::size_t>(count);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
    return std::nullopt;
}

} // namespace

Result<SocketAddress> SocketAddress::local(const std::string& path) {
    sockaddr_un name = {.sun_family = AF_UNIX};
    if (path.size() >= sizeof name.sun_path) {
        return Error{ErrorCode::limit, concat(path, " is too long for a socket, whose path has ",
                                              sizeof name.sun_path - 1, " bytes at most")};
    }
    path.copy(name.sun_path, path.size());
    SocketAddress address = {.size = sizeof name};
    store(address.bytes.data(), name);
    return address;
}

Result<std::vector<SocketAddress>> SocketAddress::of_host(const std::string& host,
                                                          std::uint16_t port) {
    const addrinfo wanted = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int fault = ::getaddrinfo(host.c_str(), concat(port).c_str(), &wanted, &found))
        return Error{ErrorCode::not_found, concat("no host '", host, "': ", ::gai_strerror(fault))};
    std::vector<SocketAddress> addresses;
    for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
        addresses.push_back({.size = each->ai_addrlen});
        std::memcpy(addresses.back().bytes.data(), each->ai_addr, each->ai_addrlen);
    }
    ::freeaddrinfo(found);
    return addresses;
}

std::optional<Socket> Socket::connect(const SocketAddress& address) {
    const int file = open_socket(address);
    if (file < 0) return std::nullopt;
    Socket socket(file);
    const auto size = static_cast<socklen_t>(address.size);
    if (::connect(file, native(address), size) != 0 && errno != EINPROGRESS) return std::nullopt;
    return socket;
}

Result<Socket> Socket::listen(const SocketAddress& address) {
    const int file = open_socket(address);
    if (file < 0) return Error{ErrorCode::io, reason()};
    Socket socket(file);
    set_option(file, SOL_SOCKET, SO_REUSEADDR, 1); // a restart need not wait for old connections
    if (::bind(file, native(address), static_cast<socklen_t>(address.size)) != 0 ||
        ::listen(file, SOMAXCONN) != 0) {
        return Error{ErrorCode::io, reason()};
    }
    return socket;
}

Socket::~Socket() {
    if (handle_ != closed) ::close(descriptor(handle_));
}

std::optional<Socket> Socket::accept() const {
    const int file = ::accept4(descriptor(handle_), nullptr, nullptr, socket_flags);
    if (file < 0) return std::nullopt;
    return Socket(file);
}

std::uint16_t Socket::port() const {
    sockaddr_in6 name = {}; // the port of IPv4 lies in the same place
    socklen_t size = sizeof name;
    ::getsockname(descriptor(handle_), reinterpret_cast<sockaddr*>(&name), &size);
    return ntohs(name.sin6_port);
}

bool Socket::peer_is_this_user() const {
    ucred peer = {};
    socklen_t size = sizeof peer;
    return ::getsockopt(descriptor(handle_), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == ::geteuid();
}

std::optional<std::size_t> Socket::send(Bytes bytes) const {
    return moved(::send(descriptor(handle_), bytes.data(), bytes.size(), MSG_NOSIGNAL));
}

std::optional<std::size_t> Socket::receive(std::span<std::uint8_t> into) const {
    return moved(::recv(descriptor(handle_), into.data(), into.size(), 0));
}

void Socket::shut_down() const {
    ::shutdown(descriptor(handle_), SHUT_RDWR);
}

Result<Bell> Bell::make() {
    int ends[2] = {};
    if (::socketpair(AF_UNIX, SOCK_STREAM | socket_flags, 0, ends) != 0)
        return Error{ErrorCode::io, concat("cannot open a socket: ", reason())};
    return Bell(Socket(ends[0]), Socket(ends[1]));
}

Readiness SocketWait::wait_for(const Socket& socket) const {
    const int events = (any_of.can_receive ? POLLIN : 0) | (any_of.can_send ? POLLOUT : 0);
    pollfd watched[] = {{descriptor(socket.handle_), static_cast<short>(events), 0},
                        {bell != nullptr ? descriptor(bell->hearer_.handle_) : -1, POLLIN, 0}};
    const int limit = patience ? static_cast<int>(patience->count()) : -1;
    while (::poll(watched, 2, limit) < 0 && errno == EINTR) {
    }
    if (bell != nullptr && watched[1].revents != 0) bell->silence();
    return {any_of.can_receive && (watched[0].revents & ~POLLOUT) != 0,
            any_of.can_send && (watched[0].revents & ~POLLIN) != 0};
}

std::string private_folder() {
    return concat("/tmp/galley-", ::geteuid());
}

Result<void> make_private_folder(const std::string& path) {
    struct stat status = {};
    if ((::mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) ||
        ::lstat(path.c_str(), &status) != 0) {
        return Error{ErrorCode::io, concat("cannot make ", path, ": ", reason())};
    }
    const char* fault = !S_ISDIR(status.st_mode)                      ? "is no folder"
                        : status.st_uid != ::geteuid()                ? "belongs to another user"
                        : (status.st_mode & (S_IRWXG | S_IRWXO)) != 0 ? "is open to other users"
                                                                      : nullptr;
    if (fault != nullptr) return Error{ErrorCode::io, concat(path, ' ', fault)};
    return {};
}

} // namespace galley
