#include "serve/broadcast.h"

#include "os/path.h"

#include <galley_internal/formats/catalog_view.h>

#include <algorithm>

namespace galley::serve {
namespace {

constexpr std::size_t largest_queue = 16 << 20;
constexpr std::size_t longest_queue = 1024;
constexpr std::size_t most_wishes = 1 << 20;

/// A message may quote a source or name a path of this machine, and a device gets neither.
void keep_only_place(Diagnostic& diagnostic) {
    diagnostic = {.severity = diagnostic.severity,
                  .file = std::string(name_of_file(diagnostic.file)),
                  .position = diagnostic.position,
                  .message = "the cook found a problem here; `galley serve` has printed it"};
}

Notice notice_of(protocol::Change change, SharedBytes catalog, Audience audience) {
    if (audience == Audience::device) {
        for (AssetDiagnostic& about : change.diagnostics) keep_only_place(about.diagnostic);
    }
    return {protocol::Kind::change, share(protocol::pack(change)), std::move(catalog)};
}

Notice notice_of(const TransientAssets& assets, std::vector<std::string> removed) {
    return notice_of(
        {.is_preview = true, .removed = std::move(removed), .diagnostics = assets.diagnostics},
        assets.catalog, Audience::game);
}

/// The addresses of its own that `before` has and `after` lacks. What a preview has only brought
/// along, such as a built-in shader, may be in use elsewhere by now.
std::vector<std::string> addresses_lost(const TransientAssets& before,
                                        const TransientAssets& after) {
    const Result<CatalogView> old = CatalogView::open(before.catalog.bytes);
    const Result<CatalogView> current = CatalogView::open(after.catalog.bytes);
    std::vector<std::string> addresses;
    for (std::size_t index = 0; old && index < old->size(); ++index) {
        const std::string_view address = old->entry(index).address;
        if (address.starts_with("assets:/Transient/") && (!current || !current->find(address)))
            addresses.emplace_back(address);
    }
    return addresses;
}

} // namespace

Broadcast::Subscription::Subscription(Broadcast& broadcast, Audience audience,
                                      protocol::Holding holding, const Bell& bell)
    : broadcast_(broadcast) {
    const std::scoped_lock lock(broadcast.mutex_);
    queue_ = broadcast.queues_.insert(broadcast.queues_.end(), {audience, holding, &bell});
}

Broadcast::Subscription::~Subscription() {
    const std::scoped_lock lock(broadcast_.mutex_);
    broadcast_.queues_.erase(queue_);
    if (broadcast_.queues_.empty()) broadcast_.wishes_ = {};
}

Result<std::vector<Notice>> Broadcast::Subscription::take() {
    {
        const std::scoped_lock lock(broadcast_.mutex_);
        queue_->size = 0;
        if (!queue_->is_behind || !queue_->notices.empty()) {
            if (queue_->is_behind) queue_->bell->ring();
            return std::exchange(queue_->notices, {});
        }
    }
    return broadcast_.catch_up(*queue_);
}

void Broadcast::Queue::push(const Notice& notice) {
    if (is_behind) return;
    if (size > largest_queue || notices.size() == longest_queue) {
        notices = {};
        is_behind = true;
    } else {
        notices.push_back(notice);
        size += notice.fields.bytes.size() + notice.payload.bytes.size();
    }
    bell->ring();
}

Broadcast::Broadcast(SharedBytes last_catalog) : edition_{std::move(last_catalog)} {}

Result<std::vector<Notice>> Broadcast::catch_up(Queue& queue) {
    const std::scoped_lock merging(merging_);
    std::unique_lock lock(mutex_);
    queue.is_behind = false;
    if (queue.audience == Audience::editor)
        return last_report_ ? std::vector{*last_report_} : std::vector<Notice>();

    std::vector<Notice> previews;
    for (const auto& [name, assets] : previews_) {
        if (queue.audience == Audience::game) previews.push_back(notice_of(*assets, {}));
    }
    const Edition edition = edition_;
    protocol::Change change = {.is_whole = is_confirmed_ || !queue.holding.has_catalog,
                               .diagnostics = standing_};
    // What it holds matters again only at `confirm`, and only if nothing has been sent by then.
    const Digest held = queue.holding.hash;
    if (change.is_whole || !edition.amendments.empty() || !previews.empty())
        queue.holding = {.has_catalog = true};
    lock.unlock();

    std::vector<Notice> notices;
    SharedBytes catalog;
    if (change.is_whole) {
        GALLEY_LET(catalog, merge(edition));
        GALLEY_LET(const CatalogReader reader, CatalogReader::open(catalog.bytes));
        change.is_whole = reader.hash() != held;
        if (!change.is_whole) catalog = {};
    } else {
        for (const auto& amendment : edition.amendments) {
            notices.push_back(
                notice_of({.removed = amendment->removed}, amendment->catalog, queue.audience));
        }
    }
    notices.push_back(notice_of(std::move(change), std::move(catalog), queue.audience));
    notices.insert(notices.end(), previews.begin(), previews.end());
    return notices;
}

/// `edition` is a copy that was taken since `merging_` was.
Result<SharedBytes> Broadcast::merge(const Edition& edition) {
    GALLEY_LET(SharedBytes whole, edition.whole());
    const std::scoped_lock lock(mutex_);
    if (is_confirmed_) {
        edition_.base = whole;
        const auto first = edition_.amendments.begin();
        edition_.amendments.erase(first, first + std::ssize(edition.amendments));
    }
    return whole;
}

void Broadcast::confirm() {
    const std::scoped_lock lock(mutex_);
    is_confirmed_ = true;
    for (Queue& queue : queues_) {
        if (queue.audience == Audience::editor) continue;
        queue.is_behind = true;
        queue.bell->ring();
    }
}

void Broadcast::publish(Amendment amendment, const std::vector<AssetDiagnostic>& diagnostics) {
    const bool amends = !amendment.catalog.bytes.empty() || !amendment.removed.empty();
    if (!amends && diagnostics.empty()) return;
    const protocol::Change change = {.removed = amendment.removed, .diagnostics = diagnostics};
    const Notice for_games = notice_of(change, amendment.catalog, Audience::game);
    const Notice for_devices = notice_of(change, amendment.catalog, Audience::device);

    const std::scoped_lock lock(mutex_);
    if (amends) edition_.amendments.push_back(std::make_shared<Amendment>(std::move(amendment)));
    for (const AssetDiagnostic& about : diagnostics) {
        if (about.diagnostic.severity == Severity::error) standing_.push_back(about);
    }
    for (Queue& queue : queues_) {
        if (queue.audience == Audience::editor) continue;
        if (amends && !queue.is_behind) queue.holding.hash = {};
        queue.push(queue.audience == Audience::game ? for_games : for_devices);
    }
}

void Broadcast::set_standing(std::vector<AssetDiagnostic> errors) {
    const std::scoped_lock lock(mutex_);
    standing_ = std::move(errors);
}

void Broadcast::report(Notice report) {
    const std::scoped_lock lock(mutex_);
    for (Queue& queue : queues_) {
        if (queue.audience == Audience::editor) queue.push(report);
    }
    last_report_ = std::move(report);
}

void Broadcast::tidy() {
    const std::unique_lock merging(merging_, std::try_to_lock);
    if (!merging) return; // a latecomer is doing it
    std::unique_lock lock(mutex_);
    const Edition edition = edition_;
    lock.unlock();
    std::size_t size = 0;
    for (const auto& amendment : edition.amendments)
        size += amendment->catalog.bytes.size() + 64 * (1 + amendment->removed.size());
    if (size > std::max<std::size_t>(edition.base.bytes.size(), 64 << 10)) (void)merge(edition);
}

void Broadcast::show(const std::string& name, std::shared_ptr<const TransientAssets> assets) {
    const std::scoped_lock lock(mutex_);
    replace_preview(name, std::move(assets));
}

void Broadcast::withdraw(const std::string& name,
                         const std::weak_ptr<const TransientAssets>& assets) {
    const std::scoped_lock lock(mutex_);
    const auto shown = previews_.find(name);
    if (shown != previews_.end() && shown->second == assets.lock()) replace_preview(name, nullptr);
}

void Broadcast::replace_preview(const std::string& name,
                                std::shared_ptr<const TransientAssets> assets) {
    const TransientAssets none;
    const auto old = previews_.extract(name);
    const TransientAssets& now = assets ? *assets : none;
    const Notice notice = notice_of(now, addresses_lost(old ? *old.mapped() : none, now));
    if (assets) previews_.emplace(name, std::move(assets));
    for (Queue& queue : queues_) {
        if (queue.audience != Audience::game) continue;
        if (!queue.is_behind) queue.holding.hash = {};
        queue.push(notice);
    }
}

std::optional<SharedBytes> Broadcast::transient_payload(const Digest& hash) const {
    const std::scoped_lock lock(mutex_);
    for (const auto& [name, assets] : previews_) {
        if (const auto found = assets->payloads.find(hash); found != assets->payloads.end())
            return found->second;
    }
    return std::nullopt;
}

bool Broadcast::add_wish(std::string_view address) {
    const std::scoped_lock lock(mutex_);
    return address.size() <= protocol::longest_wish && wishes_.size() < most_wishes &&
           wishes_.insert(protocol::wish_for(address)).second;
}

bool Broadcast::is_wanted(std::string_view address) const {
    const std::scoped_lock lock(mutex_);
    return !wishes_.empty() && wishes_.contains(protocol::wish_for(address));
}

} // namespace galley::serve
