#include "runtime/reload/feed.h"

#include <algorithm>

namespace galley::reload {
namespace {

constexpr std::chrono::milliseconds pause_without_server{100};
constexpr std::chrono::milliseconds pause_after_fault{1000};

/// A game that takes none has the server keep the rest, which it does in bounded memory.
constexpr std::size_t most_untaken = 64;

constexpr std::size_t most_wishes = 1 << 20;
constexpr std::size_t usual_want_size = 4096;

bool is_empty(const ContentChange& change) {
    return !change.source && change.removed.empty() && change.diagnostics.empty();
}

} // namespace

ServerFeed::ServerFeed(Origins origins, Bell bell, std::unique_ptr<protocol::Link> subscription,
                       ContentChange first)
    : origins_(std::move(origins)), bell_(std::move(bell)), link_(std::move(subscription)) {
    if (!is_empty(first)) changes_.push_back(std::move(first));
}

ServerFeed::~ServerFeed() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
        if (link_) link_->cancel();
    }
    wake_.notify_one();
    bell_.ring();
    if (thread_.joinable()) thread_.join();
}

void ServerFeed::start(std::shared_ptr<const ContentSource> base) {
    holding_ = {.has_catalog = true, .hash = base->catalog().hash()};
    thread_ = std::thread([this] { run(); });
}

std::optional<ContentChange> ServerFeed::take() {
    const std::scoped_lock lock(mutex_);
    if (changes_.empty()) return std::nullopt;
    if (changes_.size() >= most_untaken) wake_.notify_one();
    std::optional<ContentChange> change = std::move(changes_.front());
    changes_.pop_front();
    return change;
}

void ServerFeed::note_request(std::string_view address) {
    if (address.size() > protocol::longest_wish) return;
    const std::uint64_t wish = protocol::wish_for(address);
    const std::scoped_lock lock(mutex_);
    if (wishes_.size() == most_wishes || !wished_.insert(wish).second) return;
    if (link_ && wishes_sent_ == wishes_.size()) bell_.ring();
    wishes_.emplace_back(address);
}

void ServerFeed::run() {
    std::unique_lock lock(mutex_);
    while (!stopping_) {
        const bool is_subscribed = link_ != nullptr;
        if (!is_subscribed) link_ = origins_.server->route().dial();
        auto pause = pause_without_server;
        if (link_) {
            wishes_sent_ = 0;
            lock.unlock();
            Result<void> end = is_subscribed ? Result<void>() : subscribe();
            if (end) end = listen();
            // A server that goes is no news; one that refuses us, or talks nonsense, is.
            if (!end && end.error().code != ErrorCode::io &&
                end.error().code != ErrorCode::cancelled) {
                complain(end.error());
                pause = pause_after_fault;
            }
            lock.lock();
            link_ = nullptr;
        }
        wake_.wait_for(lock, pause, [&] { return stopping_; });
    }
}

Result<void> ServerFeed::subscribe() {
    GALLEY_TRY(greet(*link_, origins_.server->route().token));
    while (has_unsent_wishes()) GALLEY_TRY(send_wishes());
    // Without files, loads have failed while the server was away. A whole catalog has them retried.
    if (!origins_.tree) holding_.hash = {};
    return link_->send(protocol::Kind::subscribe, protocol::pack(holding_));
}

/// Wishes go only when they need not wait, since the server may be waiting to send, too.
Result<void> ServerFeed::listen() {
    for (;;) {
        const SocketWait wait = {.any_of = {true, has_unsent_wishes()}, .bell = &bell_};
        const Readiness ready = wait.wait_for(link_->socket());
        if (ready.can_receive) {
            GALLEY_LET(ContentChange change, receive_change(*link_, origins_));
            if (change.source || !change.removed.empty())
                holding_.hash = change.is_whole ? change.source->catalog().hash() : Digest();
            complaint_.clear();
            deliver(std::move(change));
        } else if (ready.can_send) {
            GALLEY_TRY(send_wishes());
        }
        const std::scoped_lock lock(mutex_);
        if (stopping_) return {};
    }
}

bool ServerFeed::has_unsent_wishes() {
    const std::scoped_lock lock(mutex_);
    return wishes_sent_ < wishes_.size();
}

Result<void> ServerFeed::send_wishes() {
    std::unique_lock lock(mutex_);
    std::vector<std::string> batch;
    for (std::size_t size = 0; size < usual_want_size && wishes_sent_ < wishes_.size();)
        size += batch.emplace_back(wishes_[wishes_sent_++]).size() + 1;
    lock.unlock();
    return link_->send(protocol::Kind::want, protocol::pack(batch));
}

void ServerFeed::deliver(ContentChange change) {
    if (is_empty(change)) return;
    std::unique_lock lock(mutex_);
    changes_.push_back(std::move(change));
    wake_.wait(lock, [&] { return changes_.size() < most_untaken || stopping_; });
}

void ServerFeed::complain(const Error& error) {
    if (std::exchange(complaint_, error.message) == error.message) return;
    const Diagnostic warning = {.severity = Severity::warning,
                                .message = origins_.server->route().blame(error).message,
                                .notes = {"nothing reloads until that is mended"}};
    deliver({.diagnostics = {{"", warning}}});
}

} // namespace galley::reload
