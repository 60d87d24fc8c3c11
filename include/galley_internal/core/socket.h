// Stream sockets, local and TCP, for the cook server and its clients. Only a `SocketWait` and the
// look-up of a host's name ever block.

#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

#include <array>
#include <chrono>

namespace galley {

/// Where a socket listens, in the form of the operating system.
struct SocketAddress {
    alignas(8) std::array<std::uint8_t, 128> bytes = {};
    std::size_t size = 0;

    /// That of a socket in the file system. The error is `limit` if `path` is too long for one.
    [[nodiscard]] static Result<SocketAddress> local(const std::string& path);

    /// Those of a name, or of an IPv4 or IPv6 address: at least one, the best first.
    [[nodiscard]] static Result<std::vector<SocketAddress>> of_host(const std::string& host,
                                                                    std::uint16_t port);
};

/// One end of a stream, or a listener. Child processes do not inherit it. Small messages leave at
/// once, and a peer whose machine has vanished is noticed within a minute.
class Socket {
public:
    /// Starts to connect. Nothing if that fails at once; a later failure shows as a stream that has
    /// ended. Wait until it can send before the first `send`. Allocates nothing.
    [[nodiscard]] static std::optional<Socket> connect(const SocketAddress& address);

    /// The error's message is only the system's reason.
    [[nodiscard]] static Result<Socket> listen(const SocketAddress& address);

    Socket(Socket&& other) noexcept : handle_(std::exchange(other.handle_, closed)) {}
    Socket& operator=(Socket other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Socket();

    /// A listener's next connection, if one is waiting.
    [[nodiscard]] std::optional<Socket> accept() const;

    /// That of a TCP listener, which the system has chosen if it was 0.
    [[nodiscard]] std::uint16_t port() const;

    /// Whether the other end of a local stream is a process of this user. Windows cannot tell, and
    /// relies on `private_folder`.
    [[nodiscard]] bool peer_is_this_user() const;

    /// These say how many bytes they could move now, which may be none; nothing once the stream has
    /// ended. They take at least one byte.
    [[nodiscard]] std::optional<std::size_t> send(Bytes bytes) const;
    [[nodiscard]] std::optional<std::size_t> receive(std::span<std::uint8_t> into) const;

    /// Ends the stream, and with it every wait for it. Any thread may call.
    void shut_down() const;

private:
    friend class Bell;
    friend struct SocketWait;

    static constexpr std::intptr_t closed = -1;

    explicit Socket(std::intptr_t handle) : handle_(handle) {}

    std::intptr_t handle_;
};

/// Lets one thread end another's wait for a socket.
class Bell {
public:
    /// Fails only if the process can open no more files.
    [[nodiscard]] static Result<Bell> make();

    /// Ends the wait that is under way, or else the next one. Any thread may call.
    void ring() const { (void)ringer_.send(bytes_of("!")); }

private:
    friend struct SocketWait;

    Bell(Socket ringer, Socket hearer) : ringer_(std::move(ringer)), hearer_(std::move(hearer)) {}

    void silence() const {
        std::array<std::uint8_t, 64> rings = {};
        while (hearer_.receive(rings).value_or(0) > 0) {
        }
    }

    Socket ringer_;
    Socket hearer_;
};

/// What a socket can do without blocking. One that has ended can do both, and says so when tried.
struct Readiness {
    bool can_receive = false; ///< or accept
    bool can_send = false;
};

/// What to wait for.
struct SocketWait {
    Readiness any_of = {.can_receive = true};
    const Bell* bell = nullptr;
    std::optional<std::chrono::milliseconds> patience = {}; ///< nothing for no limit

    /// Returns when one of these comes about, with what `socket` can do of `any_of`.
    [[nodiscard]] Readiness wait_for(const Socket& socket) const;
};

/// A short path for this user's sockets. It is the same in every process of the user, whatever its
/// environment, and lies on a local disk. It need not exist.
[[nodiscard]] std::string private_folder();

/// Makes the folder at `path` if it is not there. An error unless it is a real folder that this
/// user owns and no other can enter.
[[nodiscard]] Result<void> make_private_folder(const std::string& path);

} // namespace galley
