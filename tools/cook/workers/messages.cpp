#include "cook/workers/messages.h"

#include <galley/core/text.h>

namespace galley::workers {
namespace {

/// Keeps a message's size from overflowing. No machine could hold such a payload.
constexpr std::uint64_t largest_payload = std::uint64_t{1} << 48;

struct Header {
    std::uint64_t check = 0;
    std::uint32_t kind = 0;
    std::uint32_t fields_size = 0;
    std::uint64_t payload_size = 0;
    std::uint64_t fields_check = 0;
};

std::uint64_t check_of(const Header& header) {
    return checksum(bytes_of(std::span(&header, 1)).subspan(sizeof header.check));
}

template <class Enum>
Enum get_choice(ByteReader& in, Enum last) {
    const auto value = in.value<Enum>();
    if (value > last) in.fail();
    return value;
}

} // namespace

Result<void> Link::send(MessageKind kind, Bytes fields, Bytes payload) {
    Header header = {0, static_cast<std::uint32_t>(kind), static_cast<std::uint32_t>(fields.size()),
                     payload.size(), checksum(fields)};
    header.check = check_of(header);
    Buffer front;
    ByteWriter out(front);
    out.value(header);
    out.raw(fields);
    GALLEY_TRY(send_bytes(front));
    return send_bytes(payload);
}

Result<Message> Link::receive() {
    std::array<std::uint8_t, sizeof(Header)> front = {};
    GALLEY_TRY(receive_bytes(front));
    const auto header = load<Header>(front.data());
    if (header.check != check_of(header) || header.payload_size > largest_payload ||
        header.kind > static_cast<std::uint32_t>(MessageKind::done)) {
        return garbled();
    }
    GALLEY_TRY(admit(header.fields_size + header.payload_size));

    Message message = {static_cast<MessageKind>(header.kind), Buffer(header.fields_size), {}};
    GALLEY_TRY(receive_bytes(message.fields));
    if (checksum(message.fields) != header.fields_check) return garbled();
    message.payload.resize(header.payload_size);
    GALLEY_TRY(receive_bytes(message.payload));
    return message;
}

Error garbled() {
    return {ErrorCode::io, "the worker process sent a garbled message"};
}

std::string identity_of(const Handler& handler) {
    return concat("version ", handler.version, ", code ", handler.code_hash,
                  handler.libraries.empty() ? "" : ", with ", handler.libraries);
}

void put(ByteWriter& out, std::string_view text) {
    out.text(text);
}
void get(ByteReader& in, std::string& text) {
    text = in.text();
}

void get(ByteReader& in, bool& value) {
    value = get_choice<std::uint8_t>(in, 1) != 0;
}

void put(ByteWriter& out, std::span<const std::string> texts) {
    out.varint(texts.size());
    for (const std::string& text : texts) out.text(text);
}
void get(ByteReader& in, std::vector<std::string>& texts) {
    texts.resize(in.count());
    for (std::string& text : texts) get(in, text);
}

void put(ByteWriter& out, EdgeKind kind) {
    out.value(kind);
}
void get(ByteReader& in, EdgeKind& kind) {
    kind = get_choice(in, EdgeKind::client_only);
}

void put(ByteWriter& out, const Error& error) {
    out.value(error.code);
    put(out, error.message);
    put(out, error.position);
}
void get(ByteReader& in, Error& error) {
    error.code = get_choice(in, ErrorCode::cancelled);
    get(in, error.message);
    get(in, error.position);
}

void put(ByteWriter& out, const Found& found) {
    put(out, found.path);
    put(out, found.exact);
}
void get(ByteReader& in, Found& found) {
    get(in, found.path);
    get(in, found.exact);
}

void put(ByteWriter& out, const Reference& reference) {
    put(out, reference.path);
    put(out, reference.fragment);
    put(out, reference.position);
}
void get(ByteReader& in, Reference& reference) {
    get(in, reference.path);
    get(in, reference.fragment);
    get(in, reference.position);
}

void put(ByteWriter& out, const Diagnostic& diagnostic) {
    write(out, diagnostic);
}
void get(ByteReader& in, Diagnostic& diagnostic) {
    read(in, diagnostic);
}

void put(ByteWriter& out, const std::vector<Diagnostic>& diagnostics) {
    write(out, diagnostics);
}
void get(ByteReader& in, std::vector<Diagnostic>& diagnostics) {
    read(in, diagnostics);
}

void get(ByteReader& in, DataNode& node) {
    node = read_node(in);
}

} // namespace galley::workers
