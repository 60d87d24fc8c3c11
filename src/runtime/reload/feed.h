#pragma once

#include "runtime/reload/arrivals.h"

#include <deque>
#include <thread>
#include <unordered_set>

namespace galley::reload {

/// The changes that a cook server tells of. A thread of its own does all that could block.
class ServerFeed final : public ChangeFeed {
public:
    /// `subscription` is one that has brought the base, or null. `first` is taken first.
    ServerFeed(Origins origins, Bell bell, std::unique_ptr<protocol::Link> subscription = nullptr,
               ContentChange first = {});
    ~ServerFeed() override;

    void start(std::shared_ptr<const ContentSource> base) override;
    [[nodiscard]] std::optional<ContentChange> take() override;
    void note_request(std::string_view address) override;

private:
    void run();
    [[nodiscard]] Result<void> subscribe();
    [[nodiscard]] Result<void> listen();
    [[nodiscard]] Result<void> send_wishes();
    [[nodiscard]] bool has_unsent_wishes();
    void deliver(ContentChange change);
    void complain(const Error& error);

    const Origins origins_;
    const Bell bell_;

    // The thread's own.
    protocol::Holding holding_;
    std::string complaint_; ///< the last, which is not repeated

    std::mutex mutex_;
    std::condition_variable wake_;
    std::unique_ptr<protocol::Link> link_; ///< set by the thread alone
    std::deque<ContentChange> changes_;
    std::unordered_set<std::uint64_t> wished_;
    std::deque<std::string> wishes_; ///< the same in order, for each new server to hear
    std::size_t wishes_sent_ = 0;
    bool stopping_ = false;

    std::thread thread_;
};

} // namespace galley::reload
