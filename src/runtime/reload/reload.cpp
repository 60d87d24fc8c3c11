#include <galley/runtime/reload.h>

#include "runtime/reload/feed.h"

#include <galley/core/text.h>
#include <galley_internal/core/host_folder.h>

namespace galley {
namespace {

using reload::Connections;
using reload::Origins;
using reload::Route;
using reload::ServerFeed;

/// Says once why there will be no changes.
class HopelessFeed final : public ChangeFeed {
public:
    explicit HopelessFeed(const Error& error)
        : news_(ContentChange{
              .diagnostics = {{"",
                               {.severity = Severity::warning,
                                .message = concat("nothing will reload: ", error.message)}}}}) {}

    void start(std::shared_ptr<const ContentSource> /*base*/) override {}
    [[nodiscard]] std::optional<ContentChange> take() override { return std::exchange(news_, {}); }
    void note_request(std::string_view /*address*/) override {}

private:
    std::optional<ContentChange> news_;
};

Result<std::unique_ptr<ChangeFeed>> local_feed(std::string cooked_folder) {
    if constexpr (host::is_windows) {
        return Error{ErrorCode::unsupported,
                     "`galley serve` does not run on Windows; start it with --listen on Linux, and "
                     "call connect_to_cook_server"};
    }
    const std::string path = protocol::socket_path(cooked_folder);
    GALLEY_LET(const SocketAddress address, SocketAddress::local(path));
    GALLEY_LET(Bell bell, Bell::make());
    Origins origins = {
        std::make_shared<Connections>(Route{.address = address, .name = path, .is_local = true}),
        host_directory(std::move(cooked_folder))};
    return std::make_unique<ServerFeed>(std::move(origins), std::move(bell));
}

Result<ServedContent> served_content(const Route& route) {
    std::unique_ptr<protocol::Link> link = route.dial();
    if (!link) return Error{ErrorCode::io, "it cannot be reached"};
    GALLEY_TRY(greet(*link, route.token));
    GALLEY_TRY(link->send(protocol::Kind::subscribe, protocol::pack(protocol::Holding())));
    Origins origins = {std::make_shared<Connections>(route)};
    GALLEY_LET(ContentChange whole, receive_change(*link, origins));
    if (!whole.is_whole) return protocol::malformed();
    GALLEY_LET(Bell bell, Bell::make());
    ContentChange standing = {.diagnostics = std::move(whole.diagnostics)};
    return ServedContent{std::move(whole.source),
                         std::make_unique<ServerFeed>(std::move(origins), std::move(bell),
                                                      std::move(link), std::move(standing))};
}

} // namespace

std::unique_ptr<ChangeFeed> cook_server_changes(std::string cooked_folder) {
    Result<std::unique_ptr<ChangeFeed>> feed = local_feed(std::move(cooked_folder));
    if (!feed) return std::make_unique<HopelessFeed>(feed.error());
    return *std::move(feed);
}

Result<ServedContent> connect_to_cook_server(const ServerAddress& address) {
    GALLEY_LET(const std::vector<SocketAddress> places,
               SocketAddress::of_host(address.host, address.port));
    Route route = {.name = concat(address.host, ':', address.port), .token = address.token};
    Error fault;
    for (const SocketAddress& place : places) {
        route.address = place;
        Result<ServedContent> content = served_content(route);
        if (content) return content;
        fault = route.blame(content.error());
        if (fault.code != ErrorCode::io) return fault;
    }
    fault.message += "; is `galley serve --listen` running there?";
    return fault;
}

} // namespace galley
