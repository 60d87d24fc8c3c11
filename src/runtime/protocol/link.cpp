#include <galley_internal/runtime/cook_protocol.h>

#include <galley/core/text.h>

#include <algorithm>

namespace galley::protocol {
namespace {

struct Frame {
    Kind kind;
    std::uint32_t fields_size;
    std::uint64_t payload_size;
};

/// A `Result<Error>` could not tell the error that was sent from a failure to read it.
struct Refusal {
    Error reason;
};

void fields(Reading& from, Refusal& refusal) {
    each(from, refusal.reason);
}

} // namespace

std::uint64_t wish_for(std::string_view address) {
    return checksum(bytes_of(address.substr(0, address.find('#'))));
}

Error malformed() {
    return {ErrorCode::invalid, "a message was malformed"};
}

Result<Message> of_kind(Kind kind, Message message) {
    if (message.kind == kind) return message;
    if (message.kind != Kind::refusal) return malformed();
    GALLEY_LET(const Refusal refusal, unpack<Refusal>(message.fields));
    return refusal.reason.message.empty() ? malformed() : refusal.reason;
}

void fields(Writing& to, const std::string& text) {
    to.out.text(text);
}
void fields(Reading& from, std::string& text) {
    text = from.in.text();
}

void fields(Writing& to, const Digest& digest) {
    to.out.value(digest);
}
void fields(Reading& from, Digest& digest) {
    digest = from.in.value<Digest>();
}

Result<void> Link::send(Kind kind, Bytes fields, Bytes payload) {
    if (fields.size() + std::uint64_t{payload.size()} >= largest_message)
        return Error{ErrorCode::limit,
                     concat("a message may not reach ", size_text(largest_message))};
    Buffer front;
    ByteWriter out(front);
    out.value(Frame{kind, static_cast<std::uint32_t>(fields.size()), payload.size()});
    out.raw(fields);
    // A small message goes in one piece, so that the other side wakes once.
    if (payload.size() <= largest_request) out.raw(std::exchange(payload, {}));
    GALLEY_TRY(send_all(front));
    return send_all(payload);
}

Result<Message> Link::receive(std::uint64_t limit) {
    Buffer front;
    GALLEY_TRY(receive_all(front, sizeof(Frame)));
    const auto frame = load<Frame>(front.data());
    if (!fits(frame.fields_size, frame.payload_size, limit)) {
        return Error{ErrorCode::limit,
                     concat("a message was malformed, or larger than ", size_text(limit))};
    }
    Message message = {.kind = frame.kind};
    GALLEY_TRY(receive_all(message.fields, frame.fields_size));
    GALLEY_TRY(receive_all(message.payload, frame.payload_size));
    return message;
}

Result<Message> Link::expect(Kind kind, std::uint64_t limit) {
    GALLEY_LET(Message message, receive(limit));
    return of_kind(kind, std::move(message));
}

Result<void> Link::refuse(const Error& error) {
    return send(Kind::refusal, pack(error));
}

void Link::cancel() {
    cancelled_ = true;
    socket_.shut_down();
}

Result<void> Link::send_all(Bytes bytes) {
    while (!bytes.empty()) {
        const std::optional<std::size_t> count = socket_.send(bytes);
        GALLEY_TRY(await(count, {.can_send = true}));
        bytes = bytes.subspan(*count);
    }
    return {};
}

Result<void> Link::receive_all(Buffer& into, std::uint64_t size) {
    constexpr std::size_t first_step = 1 << 20;
    for (std::size_t filled = 0; filled < size;) {
        if (filled == into.size()) {
            const std::uint64_t next =
                std::max<std::uint64_t>(first_step, std::uint64_t{4} * filled);
            into.resize(static_cast<std::size_t>(std::min(size, next)));
        }
        const std::optional<std::size_t> count = socket_.receive(std::span(into).subspan(filled));
        GALLEY_TRY(await(count, {.can_receive = true}));
        filled += *count;
    }
    return {};
}

/// Returns when it is worth another try, after one that has `moved` so many bytes.
Result<void> Link::await(std::optional<std::size_t> moved, Readiness wanted) const {
    if (cancelled_) return Error{ErrorCode::cancelled, "the connection was given up"};
    if (!moved) return Error{ErrorCode::io, "the connection has ended"};
    if (*moved > 0) return {};
    const Readiness ready = SocketWait{.any_of = wanted, .patience = patience_}.wait_for(socket_);
    if (ready.can_receive || ready.can_send) return {};
    return Error{ErrorCode::io, "the other side does not answer"};
}

Result<void> fetch(Link& server, const Read& read, std::span<std::uint8_t> into) {
    GALLEY_TRY(server.send(Kind::read, pack(read)));
    do {
        GALLEY_LET(const Message data, server.expect(Kind::data, into.size() + largest_request));
        const Bytes piece = data.payload;
        if (piece.size() > into.size() || piece.empty() != into.empty()) return malformed();
        std::copy(piece.begin(), piece.end(), into.begin());
        into = into.subspan(piece.size());
    } while (!into.empty());
    return {};
}

} // namespace galley::protocol
