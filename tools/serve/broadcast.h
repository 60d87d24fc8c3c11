// What the cook's thread has to tell, kept for the connections' threads to send at their own pace.
// The cook's thread only appends to queues. A queue that grows past its bound is dropped, and its
// subscriber is given the present state instead when it next has room.

#pragma once

#include "serve/audience.h"
#include "serve/edition.h"

#include <galley_internal/runtime/cook_protocol.h>

#include <list>
#include <map>
#include <mutex>
#include <unordered_set>

namespace galley::serve {

/// A message that is ready to go. A copy shares the bytes.
struct Notice {
    protocol::Kind kind = protocol::Kind::change;
    SharedBytes fields;
    SharedBytes payload = {};
};

/// Assets that live in memory alone.
struct TransientAssets {
    SharedBytes catalog;
    std::map<Digest, SharedBytes> payloads = {};
    std::vector<AssetDiagnostic> diagnostics = {};
};

/// Any thread may call.
class Broadcast {
    struct Queue;

public:
    /// Hears the broadcast while it lives. For one thread.
    class Subscription {
    public:
        /// `bell` is rung when there is something to `take`.
        Subscription(Broadcast& broadcast, Audience audience, protocol::Holding holding,
                     const Bell& bell);
        Subscription(const Subscription&) = delete;
        Subscription& operator=(const Subscription&) = delete;
        ~Subscription();

        /// What is to be sent now. At first that is whatever it takes to catch up.
        [[nodiscard]] Result<std::vector<Notice>> take();

    private:
        Broadcast& broadcast_;
        std::list<Queue>::iterator queue_;
    };

    /// `last_catalog` is what the tree had when the server started. Until `confirm` it is
    /// given only to those who have none, since a game may well have heard of a later one.
    explicit Broadcast(SharedBytes last_catalog);

    /// Says that the catalog is now true, and has everyone catch up with it.
    void confirm();

    void publish(Amendment amendment, const std::vector<AssetDiagnostic>& diagnostics);

    /// Sets the errors that hold now, which latecomers are told.
    void set_standing(std::vector<AssetDiagnostic> errors);

    /// Tells editors, and then each that comes until the next report.
    void report(Notice report);

    /// Lets go of old changes if many have gathered. It takes as long as writing the catalog.
    void tidy();

    /// Puts `assets` in the place of the preview `name`, or ends that if they are null.
    void show(const std::string& name, std::shared_ptr<const TransientAssets> assets);

    /// Ends the preview `name` if it is still `assets`.
    void withdraw(const std::string& name, const std::weak_ptr<const TransientAssets>& assets);

    /// That of a preview, if there is one with `hash`.
    [[nodiscard]] std::optional<SharedBytes> transient_payload(const Digest& hash) const;

    /// Whether it is new, and there is room for it. Wishes last while anyone is subscribed.
    [[nodiscard]] bool add_wish(std::string_view address);
    [[nodiscard]] bool is_wanted(std::string_view address) const;

private:
    struct Queue {
        Audience audience;
        protocol::Holding holding; ///< once it has all the notices
        const Bell* bell;
        bool is_behind = true;
        std::vector<Notice> notices = {};
        std::size_t size = 0; ///< of the notices, in bytes

        void push(const Notice& notice);
    };

    [[nodiscard]] Result<std::vector<Notice>> catch_up(Queue& queue);
    [[nodiscard]] Result<SharedBytes> merge(const Edition& edition);
    void replace_preview(const std::string& name, std::shared_ptr<const TransientAssets> assets);

    std::mutex merging_; ///< taken before the other, so that latecomers share one merge
    mutable std::mutex mutex_;
    Edition edition_;
    bool is_confirmed_ = false;
    std::vector<AssetDiagnostic> standing_;
    std::optional<Notice> last_report_;
    std::map<std::string, std::shared_ptr<const TransientAssets>> previews_;
    std::unordered_set<std::uint64_t> wishes_;
    std::list<Queue> queues_;
};

} // namespace galley::serve
