// What one side of a connection to the cook server sends, read by the real other side from a socket
// in a scratch folder. The kind of the first message tells who hears it.

#include "target.h"

#include "runtime/reload/arrivals.h"
#include "serve/session.h"
#include "support/scratch_folder.h"

#include <galley_internal/formats/cooked_file.h>

namespace galley::fuzz {
namespace {

using namespace protocol;

constexpr std::string_view address = "assets:/A/edited";

Buffer stream_of(const std::vector<Message>& messages) {
    Buffer stream;
    ByteWriter out(stream);
    for (const auto& [kind, fields, payload] : messages) {
        out.value(kind);
        out.value(static_cast<std::uint32_t>(fields.size()));
        out.value(std::uint64_t{payload.size()});
        out.raw(fields);
        out.raw(payload);
    }
    return stream;
}

/// None unless the stream is whole messages.
std::vector<Message> messages_in(Bytes stream) {
    std::vector<Message> messages;
    ByteReader in(stream);
    while (!in.rest().empty()) {
        const Kind kind{in.value<std::uint32_t>()};
        const auto fields_size = in.value<std::uint32_t>();
        const auto payload_size = in.value<std::uint64_t>();
        messages.push_back({kind, to_buffer(in.raw(fields_size)), to_buffer(in.raw(payload_size))});
    }
    return in.ok() ? messages : std::vector<Message>();
}

/// A link on which `stream` has arrived, and that waits for no more.
class Connection {
public:
    explicit Connection(Bytes stream) : sender_(connect()), link_(*listener().socket.accept()) {
        link_.set_patience(std::chrono::milliseconds(0));
        send(stream);
    }

    void send(Bytes more) const { require(sender_.send(more) == more.size()); }
    [[nodiscard]] Link& link() { return link_; }

    /// Whether the link has answered with more than a refusal.
    [[nodiscard]] bool was_answered() const {
        std::array<std::uint8_t, sizeof(Kind)> kind = {};
        return sender_.receive(kind) == kind.size() && load<Kind>(kind.data()) != Kind::refusal;
    }

private:
    struct Listener {
        ScratchFolder folder;
        SocketAddress address = *SocketAddress::local(folder.path("socket"));
        Socket socket = *Socket::listen(address);
    };

    static const Listener& listener() {
        static const Listener one;
        return one;
    }
    static Socket connect() { return *Socket::connect(listener().address); }

    Socket sender_;
    Link link_;
};

const Buffer& sample_catalog() {
    static const Buffer file = catalog_target.seeds()[0];
    return file;
}

/// Has `address`, with 64 bytes whose hash is given as zeros.
std::shared_ptr<const Directory> sample_tree() {
    static const auto tree = [] {
        auto made = memory_directory();
        require(accepted(made->replace(cooked_path(address), Buffer(payload_offset + 64))));
        return made;
    }();
    return tree;
}

bool hear_as_server(Bytes stream, bool is_local) {
    Connection connection(stream);
    serve::Broadcast broadcast(share(Buffer(sample_catalog())));
    broadcast.confirm();
    const serve::Services services = {
        .broadcast = &broadcast,
        .tree = sample_tree(),
        .cook = [](const auto&, auto) { return serve::CookAnswer(); },
        .preview = [](const auto&, auto) { return Preview{.catalog = sample_catalog()}; },
        .on_wish = [](std::string_view wish) { look(wish); },
        // A subscription would wait for ever. This ends any message, and then is none.
        .on_visit = [&](auto, bool) { connection.send(Buffer(largest_request + 32, 0xFF)); }};
    hold_session(connection.link(), is_local, services);
    return connection.was_answered();
}

bool hear_changes(Link& server) {
    const Result<ContentChange> change = reload::receive_change(server, {.tree = sample_tree()});
    if (!accepted(change)) return false;
    for (const AssetDiagnostic& about : change->diagnostics) look(to_text(about.diagnostic));
    if (change->source) look(accepted(change->source->catalog().find(address)));
    return true;
}

bool hear_answer(Link& server) {
    const Result<Message> message = server.receive(largest_message);
    if (!accepted(message)) return false;
    const Bytes fields = message->fields;
    return unpack<serve::CookProgress>(fields) || unpack<serve::CookAnswer>(fields) ||
           unpack<serve::TurnReport>(fields) || unpack<serve::PreviewAnswer>(fields);
}

bool read_stream(Bytes stream) {
    if (stream.empty() || stream.size() > largest_request) return false; // a socket holds that much
    Buffer piece(8);
    switch (Kind{ByteReader(stream).value<std::uint32_t>()}) {
    // Without the token, nothing may get in.
    case Kind::hello: require(!admit(Connection(stream).link(), "token")); return false;
    case Kind::challenge: require(!greet(Connection(stream).link(), "token")); return false;
    case Kind::refusal:
    case Kind::data: return accepted(fetch(Connection(stream).link(), {}, piece));
    case Kind::change: return hear_changes(Connection(stream).link());
    case Kind::progress:
    case Kind::answer: return hear_answer(Connection(stream).link());
    default: look(hear_as_server(stream, false)); return hear_as_server(stream, true);
    }
}

void mutate_stream(Buffer& stream, Mutator& mutator) {
    std::vector<Message> messages = messages_in(stream);
    if (messages.empty() || mutator.one_in(4)) return mutator.change(stream);
    if (mutator.one_in(8)) messages.push_back(Message(mutator.pick(messages)));
    Message& chosen = mutator.pick(messages);
    if (!mutator.one_in(4)) {
        mutator.change(chosen.fields);
    } else {
        (chosen.kind == Kind::change ? mutate_catalog : mutate_bytes)(chosen.payload, mutator);
    }
    stream = stream_of(messages);
}

std::vector<Buffer> sample_streams() {
    const std::string name(address);
    const Message wish = {Kind::want, pack(std::vector{name})};
    const Message read = {Kind::read, pack(Read{name, {}, {8, 16}})};
    const std::vector<AssetDiagnostic> faults = {{name, {.message = "bad", .notes = {"very"}}}};
    CookReport report;
    report.actions.emplace_back().causes = {{"it is new"}};
    report.unclaimed["txt"] = 2;
    Buffer hello = to_buffer(bytes_of("GALLEY"));
    ByteWriter(hello).value(version);
    ByteWriter(hello).value(Digest());
    return {
        stream_of({{Kind::hello, hello}, {Kind::proof, pack(Digest())}}),
        stream_of({read, wish, {Kind::subscribe, pack(Holding())}, wish}),
        stream_of({{Kind::cook, pack(serve::CookOrder{.selection = {name}})}, {Kind::follow}}),
        stream_of({{Kind::preview, pack(serve::PreviewOrder{"a", "game:/a", "", true}), Buffer(3)},
                   read,
                   {Kind::end_preview, pack(std::string("a"))}}),
        stream_of({{Kind::challenge, pack(Digest())}, {Kind::welcome, pack(Digest())}}),
        stream_of({{Kind::refusal, pack(malformed())}}),
        stream_of({{Kind::data, {}, Buffer(5)}, {Kind::data, {}, Buffer(3)}}),
        stream_of({{Kind::change, pack(Change{true, false, {name}, faults}), sample_catalog()}}),
        stream_of({{Kind::progress, pack(serve::CookProgress{.ended = report.actions})}}),
        stream_of({{Kind::answer, pack(serve::CookAnswer{report, {{"tool", "/bin"}}})}}),
        stream_of({{Kind::answer, pack(serve::TurnReport{report, 1, true, faults})}}),
        stream_of({{Kind::answer, pack(serve::PreviewAnswer{name, faults})}}),
    };
}

} // namespace

const Target messages_target = {"messages", read_stream, mutate_stream, sample_streams};

} // namespace galley::fuzz
