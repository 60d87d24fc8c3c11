#include <galley_internal/core/socket.h>

#include "core/system_windows.h"

#include <galley/core/text.h>
#include <galley_internal/core/host_folder.h>

#include <algorithm>
#include <climits>

#include <winsock2.h>

#include <afunix.h>
#include <mstcpip.h>
#include <shlobj.h>
#include <ws2tcpip.h>

namespace galley {
namespace {

/// Of the call that has just failed.
Error failure() {
    return {ErrorCode::io, windows::reason(static_cast<DWORD>(WSAGetLastError()))};
}

/// Winsock counts its users. Each open socket is one, so nothing global needs setting up.
void use_winsock() {
    WSADATA facts;
    WSAStartup(MAKEWORD(2, 2), &facts);
}

SOCKET native(std::intptr_t handle) {
    return static_cast<SOCKET>(handle);
}

const sockaddr* native(const SocketAddress& address) {
    return reinterpret_cast<const sockaddr*>(address.bytes.data());
}

void switch_on(SOCKET socket, int level, int option) {
    const BOOL yes = TRUE;
    setsockopt(socket, level, option, reinterpret_cast<const char*>(&yes), sizeof yes);
}

/// The handle of a `Socket`, which is `closed` on failure. What a listener accepts inherits its
/// options.
std::intptr_t open_socket(int family, int type) {
    use_winsock();
    const SOCKET socket =
        WSASocketW(family, type, 0, nullptr, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (socket == INVALID_SOCKET) {
        const int fault = WSAGetLastError();
        WSACleanup();
        WSASetLastError(fault);
        return -1;
    }
    u_long never_blocks = 1;
    ioctlsocket(socket, static_cast<long>(FIONBIO), &never_blocks);
    if (family != AF_UNIX && type == SOCK_STREAM) {
        switch_on(socket, IPPROTO_TCP, TCP_NODELAY);
        tcp_keepalive probes = {.onoff = 1, .keepalivetime = 5000, .keepaliveinterval = 2000};
        DWORD unused = 0;
        WSAIoctl(socket, SIO_KEEPALIVE_VALS, &probes, sizeof probes, nullptr, 0, &unused, nullptr,
                 nullptr);
    }
    return static_cast<std::intptr_t>(socket);
}

/// As much of `size` as one call takes.
int portion(std::size_t size) {
    return static_cast<int>(std::min<std::size_t>(size, INT_MAX));
}

std::optional<std::size_t> moved(int count) {
    if (count > 0) return static_cast<std::size_t>(count);
    if (count == SOCKET_ERROR && WSAGetLastError() == WSAEWOULDBLOCK) return 0;
    return std::nullopt;
}

bool is_shut_down(SOCKET socket) {
    char next = 0;
    return recv(socket, &next, 1, MSG_PEEK) == SOCKET_ERROR && WSAGetLastError() == WSAESHUTDOWN;
}

void add_if(bool is_wanted, SOCKET socket, fd_set& set) {
    if (is_wanted) set.fd_array[set.fd_count++] = socket;
}

/// Winsock's `select` takes no set without a socket.
fd_set* unless_empty(fd_set& set) {
    return set.fd_count != 0 ? &set : nullptr;
}

} // namespace

Result<SocketAddress> SocketAddress::local(const std::string& path) {
    if (path.size() >= UNIX_PATH_MAX)
        return Error{ErrorCode::limit, concat(path, " is too long for a socket")};
    SocketAddress address = {.size = sizeof(SOCKADDR_UN)};
    auto* name = reinterpret_cast<SOCKADDR_UN*>(address.bytes.data());
    name->sun_family = AF_UNIX;
    path.copy(name->sun_path, path.size());
    return address;
}

Result<std::vector<SocketAddress>> SocketAddress::of_host(const std::string& host,
                                                          std::uint16_t port) {
    use_winsock();
    const ADDRINFOW hints = {.ai_socktype = SOCK_STREAM};
    ADDRINFOW* list = nullptr;
    const int fault = GetAddrInfoW(windows::to_utf16(host).c_str(),
                                   windows::to_utf16(concat(port)).c_str(), &hints, &list);
    std::vector<SocketAddress> addresses;
    for (const ADDRINFOW* item = list; item != nullptr; item = item->ai_next) {
        SocketAddress& address = addresses.emplace_back();
        address.size = item->ai_addrlen;
        std::memcpy(address.bytes.data(), item->ai_addr, address.size);
    }
    if (fault == 0) FreeAddrInfoW(list);
    WSACleanup();
    if (fault == 0) return addresses;
    return Error{ErrorCode::not_found,
                 concat("no host '", host, "': ", windows::reason(static_cast<DWORD>(fault)))};
}

std::optional<Socket> Socket::connect(const SocketAddress& address) {
    Socket socket(open_socket(native(address)->sa_family, SOCK_STREAM));
    if (socket.handle_ == closed) return std::nullopt;
    const int outcome = ::connect(native(socket.handle_), native(address), portion(address.size));
    if (outcome != 0 && WSAGetLastError() != WSAEWOULDBLOCK) return std::nullopt;
    return socket;
}

Result<Socket> Socket::listen(const SocketAddress& address) {
    Socket socket(open_socket(native(address)->sa_family, SOCK_STREAM));
    if (socket.handle_ == closed) return failure();
    const SOCKET listener = native(socket.handle_);
    switch_on(listener, SOL_SOCKET, SO_EXCLUSIVEADDRUSE);
    if (bind(listener, native(address), portion(address.size)) != 0) return failure();
    if (::listen(listener, SOMAXCONN) != 0) return failure();
    return socket;
}

Socket::~Socket() {
    if (handle_ == closed) return;
    closesocket(native(handle_));
    WSACleanup();
}

std::optional<Socket> Socket::accept() const {
    const SOCKET socket = ::accept(native(handle_), nullptr, nullptr);
    if (socket == INVALID_SOCKET) return std::nullopt;
    use_winsock();
    return Socket(static_cast<std::intptr_t>(socket));
}

std::uint16_t Socket::port() const {
    SOCKADDR_STORAGE name = {};
    int size = sizeof name;
    getsockname(native(handle_), reinterpret_cast<sockaddr*>(&name), &size);
    return ntohs(reinterpret_cast<const sockaddr_in&>(name).sin_port); // IPv6 has it there, too
}

bool Socket::peer_is_this_user() const {
    return true;
}

std::optional<std::size_t> Socket::send(Bytes bytes) const {
    return moved(::send(native(handle_), text_of(bytes).data(), portion(bytes.size()), 0));
}

std::optional<std::size_t> Socket::receive(std::span<std::uint8_t> into) const {
    char* const start = reinterpret_cast<char*>(into.data());
    return moved(recv(native(handle_), start, portion(into.size()), 0));
}

void Socket::shut_down() const {
    shutdown(native(handle_), SD_BOTH);
}

/// There are no socket pairs, so a ring is a datagram on the loopback interface.
Result<Bell> Bell::make() {
    Socket ringer(open_socket(AF_INET, SOCK_DGRAM));
    Socket hearer(open_socket(AF_INET, SOCK_DGRAM));
    sockaddr_in place = {.sin_family = AF_INET};
    place.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* name = reinterpret_cast<sockaddr*>(&place);
    int size = sizeof place;
    if (bind(native(hearer.handle_), name, size) != 0 ||
        getsockname(native(hearer.handle_), name, &size) != 0 ||
        ::connect(native(ringer.handle_), name, size) != 0) {
        return Error{ErrorCode::io, concat("cannot open a socket: ", failure().message)};
    }
    return Bell(std::move(ringer), std::move(hearer));
}

/// Another thread's `shutdown` ends no wait here, so this looks for one ten times a second. It uses
/// `select`, since before Windows 10 version 2004 `WSAPoll` never tells that a `connect` has
/// failed.
Readiness SocketWait::wait_for(const Socket& socket) const {
    using std::chrono::milliseconds;
    constexpr milliseconds longest_step(100);
    const SOCKET own = native(socket.handle_);
    const SOCKET hearer = bell != nullptr ? native(bell->hearer_.handle_) : INVALID_SOCKET;
    for (milliseconds left = patience.value_or(milliseconds::max()); !is_shut_down(own);) {
        fd_set readable = {}, writable = {}, failed = {};
        add_if(any_of.can_receive, own, readable);
        add_if(bell != nullptr, hearer, readable);
        add_if(any_of.can_send, own, writable);
        add_if(true, own, failed);
        const milliseconds step = std::min(left, longest_step);
        timeval limit = {.tv_usec = static_cast<long>(step.count() * 1000)};
        const int count =
            select(0, unless_empty(readable), unless_empty(writable), &failed, &limit);
        if (count == SOCKET_ERROR || FD_ISSET(own, &failed)) break;
        left -= step;
        if (count == 0 && left > milliseconds(0)) continue;
        if (bell != nullptr && FD_ISSET(hearer, &readable)) bell->silence();
        return {FD_ISSET(own, &readable) != 0, FD_ISSET(own, &writable) != 0};
    }
    return any_of; // it has ended, and says so when it is tried
}

/// The local application data is closed to other users, and what is made in it inherits that.
std::string private_folder() {
    wchar_t profile[MAX_PATH] = {};
    SHGetFolderPathW(nullptr, CSIDL_LOCAL_APPDATA, nullptr, SHGFP_TYPE_CURRENT, profile);
    return windows::to_utf8(profile) + "\\Galley";
}

Result<void> make_private_folder(const std::string& path) {
    return host::make_folders(path);
}

} // namespace galley
