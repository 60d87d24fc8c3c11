#include <galley_internal/core/socket.h>

#include "support/results.h"

#include <thread>

namespace galley {
namespace {

SocketAddress loopback(std::uint16_t port) {
    return must(SocketAddress::of_host("127.0.0.1", port)).front();
}

Socket connected(std::optional<Socket> socket) {
    if (!socket) throw std::runtime_error("there is no socket");
    EXPECT_TRUE(SocketWait{.any_of = {.can_send = true}}.wait_for(*socket).can_send);
    return *std::move(socket);
}

Socket accepted(const Socket& listener) {
    EXPECT_TRUE(SocketWait().wait_for(listener).can_receive);
    return connected(listener.accept());
}

class Stream : public testing::Test {
protected:
    Socket listener = must(Socket::listen(loopback(0)));
    Socket client = connected(Socket::connect(loopback(listener.port())));
    Socket server = accepted(listener);
    std::array<std::uint8_t, 8> room = {};
};

TEST_F(Stream, CarriesBytesUntilOneSideEndsIt) {
    EXPECT_EQ(server.receive(room), 0U);
    EXPECT_FALSE(SocketWait{.patience = std::chrono::milliseconds(1)}.wait_for(server).can_receive);
    EXPECT_EQ(client.send(bytes_of("ahoy")), 4U);
    EXPECT_TRUE(SocketWait().wait_for(server).can_receive);
    ASSERT_EQ(server.receive(room), 4U);
    EXPECT_EQ(text_of(Bytes(room).first(4)), "ahoy");
    client.shut_down();
    EXPECT_TRUE(SocketWait().wait_for(server).can_receive);
    EXPECT_EQ(server.receive(room), std::nullopt);
}

TEST_F(Stream, AWaitEndsWhenAnotherThreadShutsItDown) {
    std::thread other([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        client.shut_down();
    });
    EXPECT_TRUE(SocketWait().wait_for(client).can_receive);
    EXPECT_EQ(client.receive(room), std::nullopt);
    other.join();
}

TEST_F(Stream, ABellEndsAWait) {
    const Bell bell = must(Bell::make());
    bell.ring();
    EXPECT_FALSE(SocketWait{.bell = &bell}.wait_for(client).can_receive);
}

TEST_F(Stream, ARefusalShowsAsItsEnd) {
    // The server's end holds the port, so that nobody else can come to listen there.
    const SocketAddress address = loopback(Socket(std::move(listener)).port());
    if (std::optional<Socket> late = Socket::connect(address)) {
        EXPECT_EQ(connected(std::move(late)).send(bytes_of("ahoy")), std::nullopt);
    }
}

} // namespace
} // namespace galley
