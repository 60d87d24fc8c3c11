// How a client finds its server, and how the two come to trust each other.

#include <galley_internal/runtime/cook_protocol.h>

#include <galley/core/text.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <random>

namespace galley::protocol {
namespace {

constexpr std::string_view magic = "GALLEY";

/// What each side has contributed to one connection, so that no proof serves for another.
struct Challenges {
    Digest client;
    Digest server;
};

Digest random_bytes() {
    std::random_device device;
    Digest random;
    for (std::size_t at = 0; at < random.bytes.size(); at += sizeof(std::uint32_t))
        store(&random.bytes[at], static_cast<std::uint32_t>(device()));
    return random;
}

Digest proof_by(std::string_view side, std::string_view token, const Challenges& challenges) {
    Buffer message = to_buffer(bytes_of(side));
    ByteWriter(message).value(challenges);
    return hmac(bytes_of(token), message);
}

/// In a time that does not tell where they differ.
bool are_equal(const Digest& a, const Digest& b) {
    volatile std::uint8_t difference = 0;
    for (std::size_t i = 0; i < a.bytes.size(); ++i)
        difference = static_cast<std::uint8_t>(difference | (a.bytes[i] ^ b.bytes[i]));
    return difference == 0;
}

Result<Digest> expect_digest(Link& link, Kind kind) {
    GALLEY_LET(const Message message, link.expect(kind, largest_greeting));
    return unpack<Digest>(message.fields);
}

/// The client's random bytes.
Result<Digest> expect_hello(Link& client) {
    GALLEY_LET(const Message hello, client.expect(Kind::hello, largest_greeting));
    ByteReader in(hello.fields);
    const bool is_ours = text_of(in.raw(magic.size())) == magic;
    const auto spoken = in.value<std::uint32_t>();
    if (!is_ours || !in.ok()) return malformed();
    if (spoken != version) {
        return Error{ErrorCode::unsupported,
                     concat("the server speaks version ", version, " of the protocol, and the ",
                            "client version ", spoken, "; build both from one release of Galley")};
    }
    return unpack<Digest>(in.rest());
}

Result<Digest> examine(Link& client, std::string_view token) {
    Challenges challenges = {.server = random_bytes()};
    GALLEY_LET(challenges.client, expect_hello(client));
    GALLEY_TRY(client.send(Kind::challenge, pack(challenges.server)));
    GALLEY_LET(const Digest proof, expect_digest(client, Kind::proof));
    if (!are_equal(proof, proof_by("client", token, challenges)))
        return Error{ErrorCode::invalid, "the token is wrong"};
    return proof_by("server", token, challenges);
}

} // namespace

Digest hmac(Bytes key, Bytes message) {
    std::array<std::uint8_t, 64> block = {};
    const Digest short_key = sha256(key);
    if (key.size() > block.size()) key = short_key.bytes;
    std::copy(key.begin(), key.end(), block.begin());
    const auto keyed = [&](std::uint8_t pad, Bytes bytes) {
        auto padded = block;
        for (std::uint8_t& byte : padded) byte ^= pad;
        Sha256 hash;
        hash.update(padded);
        hash.update(bytes);
        return hash.finish();
    };
    return keyed(0x5C, keyed(0x36, message).bytes);
}

Result<void> greet(Link& server, std::string_view token) {
    const SocketWait connected = {.any_of = {.can_send = true}, .patience = usual_patience};
    if (!connected.wait_for(server.socket()).can_send)
        return Error{ErrorCode::io, "the other side does not answer"};
    Challenges challenges = {.client = random_bytes()};
    Buffer hello = to_buffer(bytes_of(magic));
    ByteWriter out(hello);
    out.value(version);
    out.value(challenges.client);
    GALLEY_TRY(server.send(Kind::hello, hello));
    GALLEY_LET(challenges.server, expect_digest(server, Kind::challenge));
    GALLEY_TRY(server.send(Kind::proof, pack(proof_by("client", token, challenges))));
    GALLEY_LET(const Digest proof, expect_digest(server, Kind::welcome));
    if (are_equal(proof, proof_by("server", token, challenges))) return {};
    return Error{ErrorCode::invalid, "the server does not know the token"};
}

Result<void> admit(Link& client, std::string_view token) {
    const Result<Digest> proof = examine(client, token);
    if (proof) return client.send(Kind::welcome, pack(*proof));
    (void)client.refuse(proof.error());
    return proof.error();
}

std::string socket_path(std::string_view cooked_folder) {
    namespace fs = std::filesystem;
    std::error_code fault;
    const fs::path whole =
        fs::absolute(std::u8string(cooked_folder.begin(), cooked_folder.end()), fault);
    const fs::path real = fs::weakly_canonical(whole, fault);
    const std::u8string name = ((fault ? whole : real) / "").generic_u8string();
    std::string key(name.begin(), name.end());
    if constexpr (fs::path::preferred_separator != '/') key = ascii_lower(key);

    const char* const chosen = std::getenv("GALLEY_SOCKET_DIR");
    const bool is_chosen = chosen != nullptr && *chosen != '\0';
    return concat(is_chosen ? chosen : private_folder(), '/',
                  sha256(bytes_of(key)).hex().substr(0, 24));
}

} // namespace galley::protocol
