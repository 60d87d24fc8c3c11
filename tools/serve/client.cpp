#include "serve/client.h"

#include <galley/core/text.h>

namespace galley::serve {
namespace {

using protocol::Kind;
using protocol::Message;
using protocol::pack;
using protocol::unpack;

Result<std::unique_ptr<protocol::Link>> link_to(std::string_view cooked_folder) {
    const Result<SocketAddress> address =
        SocketAddress::local(protocol::socket_path(cooked_folder));
    std::optional<Socket> socket = address ? Socket::connect(*address) : std::nullopt;
    if (!socket || !socket->peer_is_this_user())
        return Error{ErrorCode::not_found, concat(cooked_folder, " has no server")};
    auto link = std::make_unique<protocol::Link>(*std::move(socket));
    GALLEY_TRY(greet(*link, ""));
    return link;
}

/// The answer to an order. A server that is at work says so all the time, so the usual patience
/// does for the longest cook.
Result<Message> await_answer(protocol::Link& link, OnProgress on_progress) {
    for (;;) {
        GALLEY_LET(Message message, link.receive(protocol::largest_message));
        if (message.kind != Kind::progress)
            return protocol::of_kind(Kind::answer, std::move(message));
        GALLEY_LET(const CookProgress progress, unpack<CookProgress>(message.fields));
        on_progress(progress);
    }
}

} // namespace

Result<Client> Client::connect(std::string_view cooked_folder) {
    GALLEY_LET(auto link, link_to(cooked_folder));
    return Client(std::move(link));
}

Result<CookAnswer> Client::cook(const CookOrder& order, OnProgress on_progress) {
    GALLEY_TRY(link_->send(Kind::cook, pack(order)));
    GALLEY_LET(const Message message, await_answer(*link_, on_progress));
    return unpack<CookAnswer>(message.fields);
}

Result<ServedPreview> Client::preview(const PreviewRequest& request) {
    const PreviewOrder order = {request.name, request.source, request.settings,
                                request.content.has_value()};
    GALLEY_TRY(
        link_->send(Kind::preview, pack(order), request.content ? *request.content : Bytes()));
    GALLEY_LET(Message message, await_answer(*link_, [](const CookProgress&) {}));
    GALLEY_LET(PreviewAnswer answer, unpack<PreviewAnswer>(message.fields));
    return ServedPreview{std::move(answer.address), std::move(message.payload),
                         std::move(answer.diagnostics)};
}

Result<void> Client::end_preview(const std::string& name) {
    GALLEY_TRY(link_->send(Kind::end_preview, pack(name)));
    GALLEY_TRY(link_->expect(Kind::answer));
    return {};
}

Result<Buffer> Client::read(const CatalogEntry& entry) {
    Buffer payload(entry.size);
    GALLEY_TRY(fetch(*link_, {std::string(entry.stored_as), entry.hash, {0, entry.size}}, payload));
    return payload;
}

Result<Follower> Follower::connect(std::string_view cooked_folder) {
    GALLEY_LET(auto link, link_to(cooked_folder));
    GALLEY_TRY(link->send(Kind::follow, {}));
    return Follower(std::move(link));
}

Result<std::optional<TurnReport>> Follower::next(std::chrono::milliseconds patience) {
    if (!SocketWait{.patience = patience}.wait_for(link_->socket()).can_receive)
        return std::nullopt;
    GALLEY_LET(const Message message, link_->expect(Kind::answer));
    GALLEY_LET(TurnReport turn, unpack<TurnReport>(message.fields));
    return turn;
}

} // namespace galley::serve
