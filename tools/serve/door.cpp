#include "serve/door.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley::serve {

Door::Door(Socket listener, Bell bell, std::string token, Host host)
    : listener_(std::move(listener)), bell_(std::move(bell)), token_(std::move(token)),
      host_(std::move(host)), keeper_([this] { keep(); }) {}

Door::~Door() {
    closing_ = true;
    bell_.ring();
    keeper_.join();
    for (Visit& visit : visits_) visit.link.cancel();
    visits_.clear();
}

void Door::keep() {
    while (!closing_) {
        if (!SocketWait{.bell = &bell_}.wait_for(listener_).can_receive) continue;
        visits_.remove_if([](const Visit& visit) { return visit.stage == Visit::Stage::gone; });
        std::optional<Socket> socket = listener_.accept();
        if (!socket) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20)); // out of descriptors
        } else if (!token_.empty() || socket->peer_is_this_user()) {
            let_in(*std::move(socket));
        }
    }
}

void Door::let_in(Socket socket) {
    using enum Visit::Stage;
    const auto count = [&](Visit::Stage stage) {
        return static_cast<std::size_t>(std::ranges::count_if(
            visits_, [&](const Visit& visit) { return visit.stage == stage; }));
    };
    if (count(stranger) >= most_strangers) {
        for (Visit& oldest : visits_) {
            Visit::Stage expected = stranger;
            if (!oldest.stage.compare_exchange_strong(expected, leaving)) continue;
            oldest.link.cancel();
            oldest.thread.join();
            break;
        }
    }
    const bool is_full = count(admitted) >= most_clients;
    Visit& visit = visits_.emplace_back(std::move(socket));
    visit.thread = std::jthread([this, &visit, is_full] { attend(visit, is_full); });
}

void Door::attend(Visit& visit, bool is_full) {
    if (is_full) {
        // Its greeting is read first, or closing could take the answer with it.
        if (visit.link.receive(protocol::largest_greeting)) {
            (void)visit.link.refuse(
                {ErrorCode::limit, concat("it has ", most_clients, " connections already")});
        }
    } else if (admit(visit.link, token_)) {
        Visit::Stage expected = Visit::Stage::stranger;
        visit.link.set_patience(std::nullopt); // a game may stand in a debugger for hours
        if (visit.stage.compare_exchange_strong(expected, Visit::Stage::admitted))
            host_(visit.link);
    }
    visit.link.cancel();
    visit.stage = Visit::Stage::gone;
}

} // namespace galley::serve
