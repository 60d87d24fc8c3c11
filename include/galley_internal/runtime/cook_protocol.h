// What `galley serve` and its clients say to each other. A game needs only reload.h.
//
//   u32 kind   u32 size of the fields   u64 size of the payload   the fields   the payload
//
// Integers are little-endian. In the fields a number is LEB128, and text, bytes and lists follow
// their length. The payload is apart so that it is sent from where it lies, and arrives aligned.
//
// A connection opens with `hello`, `challenge`, `proof` and `welcome`, by which each side shows the
// other that it knows the token, without sending it. On the local socket the token is empty. The
// frame, `hello` and `refusal` are the same in every version. Then the client asks, and the server
// answers or refuses, until `subscribe` or `follow` makes the connection a stream of news for good.
// A malformed message ends the connection.

#pragma once

#include <galley/core/byte_stream.h>
#include <galley/runtime/content_source.h>
#include <galley_internal/core/socket.h>

#include <atomic>
#include <limits>

namespace galley::protocol {

/// Both sides must have the same.
inline constexpr std::uint32_t version = 1;

/// How long an answer that takes no cooking may keep one waiting.
inline constexpr std::chrono::milliseconds usual_patience{10'000};

/// Limits on fields and payload together.
inline constexpr std::uint64_t largest_greeting = 1024;
inline constexpr std::uint64_t largest_request = 16 << 10;
inline constexpr std::uint64_t largest_message = std::uint64_t{4} << 30;

/// A longer address in a `want` is passed over.
inline constexpr std::size_t longest_wish = 1024;

/// With the fields of each, and `+` if it has a payload.
enum class Kind : std::uint32_t {
    hello = 1,     ///< "GALLEY", u32 version, 32 random bytes
    challenge = 2, ///< 32 random bytes
    proof = 3,     ///< HMAC-SHA256 by the token, of "client" and both sides' random bytes
    welcome = 4,   ///< the same of "server"
    refusal = 5,   ///< Error

    read = 6,      ///< Read; answered by as many `data` as it takes, at least one
    data = 7,      ///< +
    want = 8,      ///< a list of addresses that the game has asked for; no answer
    subscribe = 9, ///< Holding; answered by a `change` to catch up, and then by each new one
    change = 10,   ///< Change + a catalog file, or nothing

    // Only on the local socket. The tools define their fields, and their answers.
    follow = 32,
    cook = 33,
    preview = 34,
    end_preview = 35,
    progress = 36,
    answer = 37,
};

/// A message as it has arrived. Its kind may be any number.
struct Message {
    Kind kind = Kind::refusal;
    Buffer fields;
    Buffer payload;
};

/// Asks for a part of the payload that has `hash`.
struct Read {
    std::string stored_as;
    Digest hash;
    ByteRange range;
};

/// What a subscriber has already.
struct Holding {
    bool has_catalog = false;
    Digest hash; ///< of that catalog; zeros if changes have been laid over it
};

/// A `ContentChange` without its catalog.
struct Change {
    bool is_whole = false;
    bool is_preview = false; ///< whether the payloads are in the server's memory alone
    std::vector<std::string> removed = {};
    std::vector<AssetDiagnostic> diagnostics = {};
};

/// Stands for an asset and all its fragments, in a set of those that were asked for.
[[nodiscard]] std::uint64_t wish_for(std::string_view address);

/// The error for a message that is not as it should be.
[[nodiscard]] Error malformed();

/// `message` if it is of `kind`. A `refusal` becomes its error.
[[nodiscard]] Result<Message> of_kind(Kind kind, Message message);

/// Fields that are written.
struct Writing {
    ByteWriter out;
};

/// Fields that are read, from bytes that may be untrusted.
struct Reading {
    ByteReader in;
};

/// `Value` with or without `const`, so that one `fields` both writes and reads it.
template <class Given, class Value>
concept Is = std::same_as<std::remove_const_t<Given>, Value>;

/// A number, a flag or an enumerator, up to `most`.
template <class Number>
void field(Writing& to, const Number& number, Number /*most*/) {
    to.out.varint(static_cast<std::uint64_t>(number));
}
template <class Number>
void field(Reading& from, Number& number, Number most) {
    const std::uint64_t value = from.in.varint();
    if (value > static_cast<std::uint64_t>(most)) return from.in.fail();
    number = static_cast<Number>(value);
}

/// Each `fields` writes or reads one value.
void fields(Writing& to, const std::string& text);
void fields(Reading& from, std::string& text);
void fields(Writing& to, const Digest& digest);
void fields(Reading& from, Digest& digest);

template <class Number>
    requires std::is_integral_v<Number>
void fields(auto& stream, Number& number) {
    field(stream, number, std::numeric_limits<std::remove_const_t<Number>>::max());
}

template <class Item>
void fields(Writing& to, const std::vector<Item>& items) {
    to.out.varint(items.size());
    for (const Item& item : items) fields(to, item);
}
template <class Item>
void fields(Reading& from, std::vector<Item>& items) {
    for (std::size_t left = from.in.count(); left > 0 && from.in.ok(); --left)
        fields(from, items.emplace_back());
}

/// `fields` of each, in order.
void each(auto& stream, auto&... values) {
    (fields(stream, values), ...);
}

void fields(auto& stream, Is<Error> auto& error) {
    field(stream, error.code, ErrorCode::cancelled);
    each(stream, error.message, error.position.line, error.position.column);
}
void fields(auto& stream, Is<Diagnostic> auto& diagnostic) {
    field(stream, diagnostic.severity, Severity::error);
    each(stream, diagnostic.file, diagnostic.position.line, diagnostic.position.column,
         diagnostic.message, diagnostic.notes, diagnostic.help);
}
void fields(auto& stream, Is<AssetDiagnostic> auto& about) {
    each(stream, about.address, about.diagnostic);
}
void fields(auto& stream, Is<Read> auto& read) {
    each(stream, read.stored_as, read.hash, read.range.offset, read.range.size);
}
void fields(auto& stream, Is<Holding> auto& holding) {
    each(stream, holding.has_catalog, holding.hash);
}
void fields(auto& stream, Is<Change> auto& change) {
    each(stream, change.is_whole, change.is_preview, change.removed, change.diagnostics);
}

/// `value` as the fields of a message.
[[nodiscard]] Buffer pack(const auto& value) {
    Buffer bytes;
    Writing to = {ByteWriter(bytes)};
    fields(to, value);
    return bytes;
}

/// `malformed` unless `bytes` are exactly one `Value`.
template <class Value>
[[nodiscard]] Result<Value> unpack(Bytes bytes) {
    Value value = {};
    Reading from = {ByteReader(bytes)};
    fields(from, value);
    if (!from.in.ok() || !from.in.rest().empty()) return malformed();
    return value;
}

/// One end of a connection, for one thread but for `cancel`. An error is `io` if the other side has
/// gone or has been silent for too long. After any error of `send` or `receive` it is of no use.
class Link {
public:
    explicit Link(Socket socket) : socket_(std::move(socket)) {}

    /// How long a call may go without moving a byte; nothing for no limit.
    void set_patience(std::optional<std::chrono::milliseconds> patience) { patience_ = patience; }

    /// Blocks until the system has taken all of it.
    [[nodiscard]] Result<void> send(Kind kind, Bytes fields, Bytes payload = {});

    /// The next message, which may be untrusted, if it is within `limit`. Memory is taken as its
    /// bytes arrive, and not on its word.
    [[nodiscard]] Result<Message> receive(std::uint64_t limit);

    /// `receive` and `of_kind` in one.
    [[nodiscard]] Result<Message> expect(Kind kind, std::uint64_t limit = largest_message);

    /// Sends a `refusal`.
    [[nodiscard]] Result<void> refuse(const Error& error);

    /// To wait on, between messages.
    [[nodiscard]] const Socket& socket() const { return socket_; }

    /// Makes the call under way, and every later one, fail with `cancelled`.
    void cancel();

private:
    [[nodiscard]] Result<void> send_all(Bytes bytes);
    [[nodiscard]] Result<void> receive_all(Buffer& into, std::uint64_t size);
    [[nodiscard]] Result<void> await(std::optional<std::size_t> moved, Readiness wanted) const;

    Socket socket_;
    std::optional<std::chrono::milliseconds> patience_ = usual_patience;
    std::atomic<bool> cancelled_ = false;
};

/// The client's part of the opening.
[[nodiscard]] Result<void> greet(Link& server, std::string_view token);

/// The server's part. A client that fails is told why.
[[nodiscard]] Result<void> admit(Link& client, std::string_view token);

/// HMAC-SHA256 (RFC 2104).
[[nodiscard]] Digest hmac(Bytes key, Bytes message);

/// Fills `into`, which has the size of the range, from the server.
[[nodiscard]] Result<void> fetch(Link& server, const Read& read, std::span<std::uint8_t> into);

/// The path of the socket of the server that cooks into `cooked_folder`, which need not exist: a
/// hash of its real path, in `private_folder()` or where `GALLEY_SOCKET_DIR` says.
[[nodiscard]] std::string socket_path(std::string_view cooked_folder);

} // namespace galley::protocol
