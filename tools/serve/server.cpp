#include "serve/server.h"

#include "cook/extensions/loading.h"
#include "cook/external_tools.h"
#include "os/path.h"
#include "serve/door.h"
#include "serve/orders.h"
#include "serve/saves.h"
#include "serve/seat.h"
#include "serve/session.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley::serve {
namespace {

/// The catalog is written, and other commands get the project, after this long without a turn; and
/// however the turns come, after the second.
constexpr std::chrono::milliseconds idle_before_settling{100};
constexpr std::chrono::milliseconds longest_unsettled{2000};

/// How often it looks after what no watcher tells of.
constexpr std::chrono::milliseconds check_up_interval{250};

Time now() {
    return Time(steady_clock());
}

Result<Socket> listen_on(const ServerAddress& network) {
    GALLEY_LET(const auto addresses, SocketAddress::of_host(network.host, network.port));
    Result<Socket> socket = Socket::listen(addresses.front());
    if (socket) return socket;
    return Error{ErrorCode::io, concat("cannot listen on ", network.host, ':', network.port, ": ",
                                       socket.error().message)};
}

Error stopping() {
    return {ErrorCode::cancelled, "the server is stopping"};
}

/// They can change while the project file does not, if it names a mount through a link.
std::vector<std::string> roots_of(const Project& project) {
    std::vector<std::string> roots = {join_path(project.root, project_file_name)};
    for (const Mount& mount : project.mounts) roots.push_back(mount.folder);
    return roots;
}

/// Some editors empty a file, close it, and only then write it.
bool is_empty_file(const std::string& path) {
    const Result<FileStatus> status = file_status(path);
    return status && status->kind == FileKind::file && status->stamp.size == 0;
}

} // namespace

class Server::State {
public:
    State(const Project& project, ServerOptions options, JobSystem& jobs, Seat own_seat)
        : seat(std::move(own_seat)), cook(project, noting_waits(options.cook), jobs),
          options_(std::move(options)),
          identity_(cook_identity(project, options_.cook.worker_program)) {}

    Result<void> run(const Observer& observer);
    void wake();

    const Seat seat;
    ResidentCook cook;
    std::optional<Socket> local_listener, network_listener; ///< until they have doors
    std::uint16_t port = 0;
    std::atomic<bool> is_stopping = false;
    std::atomic<bool> is_cooking = false;
    std::atomic<bool> is_previewing = false;

private:
    [[nodiscard]] CookOptions noting_waits(CookOptions options);
    Result<void> open_door(Socket listener, const std::string& token);
    Result<void> start();
    Result<void> watch();
    void note(const FileEvents& found);
    Result<void> step();
    Result<void> check_up();
    Result<CookReport> take_turn(Turn turn, bool was_ordered = false);
    void announce(TurnReport turn, bool has_published);
    Result<CookAnswer> fill(const CookOrder& order, std::atomic<bool>& is_under_way);
    Result<CookAnswer> order_cook(const CookOrder& order, OnProgress on_progress);
    Result<Preview> order_preview(const PreviewRequest& request, OnProgress on_progress);

    const ServerOptions options_;
    const Digest identity_;
    const Observer* observer_ = nullptr;
    std::optional<Broadcast> broadcast_;
    Orders orders_{[this] { wake(); }};
    Services services_;
    std::list<Door> doors_;

    std::mutex mutex_; ///< of the next two, against clients' threads
    std::optional<Watcher> watcher_;
    std::string waiting_for_;

    std::optional<Digest> watched_project_;
    std::vector<std::string> watched_roots_;
    std::string polling_reason_;
    Saves saves_;
    bool needs_turn_ = false;
    std::vector<AssetDiagnostic> standing_;
    std::optional<Time> unsettled_since_;
    Time last_turn_ = {};
    Time checked_up_ = {};
    std::uint64_t last_look_ = 0, last_tried_ = 0; ///< at the extensions
};

CookOptions Server::State::noting_waits(CookOptions options) {
    options.on_wait = [this](std::string_view holder) {
        if (options_.cook.on_wait) options_.cook.on_wait(holder);
        const std::scoped_lock lock(mutex_);
        waiting_for_ = holder;
    };
    return options;
}

void Server::State::wake() {
    const std::scoped_lock lock(mutex_);
    if (watcher_) watcher_->wake();
}

Result<void> Server::State::run(const Observer& observer) {
    observer_ = &observer;
    Result<void> outcome = start();
    while (outcome && !is_stopping) outcome = step();
    orders_.close();
    const Result<void> settled = cook.settle();
    (void)remove_file(seat.socket_path());
    doors_.clear();
    return outcome ? settled : outcome;
}

Result<void> Server::State::open_door(Socket listener, const std::string& token) {
    GALLEY_LET(Bell bell, Bell::make());
    doors_.emplace_back(std::move(listener), std::move(bell), token,
                        [this, is_local = token.empty()](protocol::Link& client) {
                            hold_session(client, is_local, services_);
                        });
    return {};
}

Result<void> Server::State::start() {
    GALLEY_LET(Buffer catalog, cook.catalog());
    broadcast_.emplace(share(std::move(catalog)));
    services_ = {
        .broadcast = &*broadcast_,
        .tree = host_directory(cook.project().cooked_folder(options_.cook.flavor)),
        .cook = std::bind_front(&State::order_cook, this),
        .preview = std::bind_front(&State::order_preview, this),
        .on_wish = [this](std::string_view address) { cook.note_request(std::string(address)); },
        .on_visit = observer_->on_visit};
    GALLEY_TRY(open_door(*std::move(local_listener), ""));
    if (network_listener)
        GALLEY_TRY(open_door(*std::move(network_listener), options_.network->token));
    GALLEY_TRY(watch());
    GALLEY_TRY(take_turn({.whole_report = true}));
    broadcast_->confirm();
    return {};
}

Result<void> Server::State::watch() {
    const Project& project = cook.project();
    watched_roots_ = roots_of(project);
    WatchOptions options = {.roots = watched_roots_,
                            .ignores = std::bind_front(&ResidentCook::is_ignored, &cook),
                            .always_poll = options_.always_poll};
    GALLEY_LET(Watcher watcher, Watcher::start(std::move(options)));
    watched_project_ = project.file_hash;
    polling_reason_ = watcher.polling_reason();
    observer_->on_watch(project, polling_reason_);
    const std::scoped_lock lock(mutex_);
    watcher_ = std::move(watcher);
    return {};
}

void Server::State::note(const FileEvents& found) {
    const Time time = now();
    for (FileEvent event : found.events) {
        if (event.touch == Touch::saved && is_empty_file(event.path)) event.touch = Touch::writing;
        saves_.note(event, time);
    }
    if (found.lost) {
        cook.note_unknown_changes();
        needs_turn_ = true;
    }
    if (watcher_->polling_reason() != polling_reason_) {
        polling_reason_ = watcher_->polling_reason();
        observer_->on_watch(cook.project(), polling_reason_);
    }
}

/// Does the one thing that is most pressing, or waits for the next.
Result<void> Server::State::step() {
    if (cook.project().file_hash != watched_project_ ||
        roots_of(cook.project()) != watched_roots_) {
        GALLEY_TRY(watch());
        note({.lost = true}); // in new mounts, between the turn and the watch
    }
    if (orders_.carry_out()) return {};

    const Time settling = !unsettled_since_ ? Time::max()
                                            : std::min(last_turn_ + idle_before_settling,
                                                       *unsettled_since_ + longest_unsettled);
    const Time due =
        std::min({needs_turn_ ? Time() : Time::max(), settling,
                  saves_.next_due().value_or(Time::max()), checked_up_ + check_up_interval});
    if (is_stopping) return {}; // its wake may have gone to the last watcher
    note(watcher_->wait(
        std::chrono::ceil<std::chrono::milliseconds>(std::max(due - now(), Time()))));

    if (now() >= settling) {
        cook.settle_in_background();
        unsettled_since_.reset();
        broadcast_->tidy();
    }
    for (std::string& path : saves_.take_due(now())) {
        cook.note_changed(std::move(path));
        needs_turn_ = true;
    }
    if (std::exchange(needs_turn_, false)) {
        if (const Result<CookReport> report = take_turn({}); !report)
            announce({.report = {.diagnostics = {to_diagnostic(report.error(), "")}}}, true);
    } else if (now() >= checked_up_ + check_up_interval) {
        return check_up();
    }
    return {};
}

Result<void> Server::State::check_up() {
    checked_up_ = now();
    // A project file that names a missing folder is mended by making that, which nothing watches.
    const Project& project = cook.project();
    const bool was_refused = std::ranges::any_of(standing_, [](const AssetDiagnostic& about) {
        return about.diagnostic.file == project_file_name;
    });
    if (was_refused && project.is_outdated() && load_project(project.root, *project.toolset))
        needs_turn_ = true;

    // A library may lie anywhere, and is of no use until its linker has stopped writing.
    const std::uint64_t look = look_at_extensions(project);
    const bool is_at_rest = std::exchange(last_look_, look) == look;
    if (is_at_rest && extensions_have_changed(project) && std::exchange(last_tried_, look) != look)
        needs_turn_ = true;

    // A cleaner of temporary files may have taken the socket.
    if (file_status(seat.socket_path())) return {};
    GALLEY_LET(Socket listener, seat.listen());
    return open_door(std::move(listener), "");
}

Result<CookReport> Server::State::take_turn(Turn turn, bool was_ordered) {
    bool has_published = false;
    turn.is_wanted = std::bind_front(&Broadcast::is_wanted, &*broadcast_);
    turn.publish = [&](CookedChange change) {
        has_published = true;
        broadcast_->publish({share(std::move(change.catalog)), std::move(change.removed)},
                            change.diagnostics);
    };
    const Time start = now();
    is_cooking = true;
    Result<CookReport> report = cook.cook(turn);
    is_cooking = false;
    last_turn_ = now();
    if (!unsettled_since_) unsettled_since_ = last_turn_;
    {
        const std::scoped_lock lock(mutex_);
        waiting_for_.clear();
    }
    if (report) {
        announce({*report, (last_turn_ - start).count(), was_ordered},
                 has_published || turn.whole_report);
    }
    return report;
}

void Server::State::announce(TurnReport turn, bool has_published) {
    turn.standing = cook.diagnostics();
    if (!has_published && turn.report.actions.empty() && turn.standing == standing_) return;
    standing_ = turn.standing;
    std::vector<AssetDiagnostic> errors;
    std::ranges::copy_if(standing_, std::back_inserter(errors), [](const AssetDiagnostic& about) {
        return about.diagnostic.severity == Severity::error;
    });
    broadcast_->set_standing(std::move(errors));
    broadcast_->report({protocol::Kind::answer, share(protocol::pack(turn))});
    observer_->on_turn(turn);
}

/// A whole report looks at every file, so it misses none that was saved just before.
Result<CookAnswer> Server::State::fill(const CookOrder& order, std::atomic<bool>& is_under_way) {
    note(watcher_->catch_up());
    for (std::string& path : saves_.take_all()) cook.note_changed(std::move(path));
    is_under_way = true;
    Result<CookReport> report =
        take_turn({.selection = order.selection, .whole_report = true}, true);
    is_under_way = false;
    needs_turn_ = !report || !order.selection.empty();
    unsettled_since_.reset();
    GALLEY_TRY(cook.settle());
    if (!report) return report.error();
    CookAnswer answer = {*std::move(report)};
    for (const std::string& name : cook.tools_in_use())
        answer.tools.push_back({name, ExternalTools::place_of(name)});
    return answer;
}

Result<CookAnswer> Server::State::order_cook(const CookOrder& order, OnProgress on_progress) {
    if (order.identity != Digest() && order.identity != identity_)
        return Error{ErrorCode::unsupported,
                     "the server is of another build, or has another cache"};
    Result<CookAnswer> answer = stopping();
    std::atomic<bool> is_under_way = false;
    std::size_t told = 0;
    const auto tell = [&] {
        CookProgress news = {cook.reporter().progress()};
        if (is_under_way) news.ended = cook.reporter().ended(told);
        if (!is_under_way) news.ended.clear(); // they may be the next turn's
        told += news.ended.size();
        std::unique_lock lock(mutex_);
        news.waiting_for = waiting_for_;
        lock.unlock();
        on_progress(news);
    };
    orders_.place([&] { answer = fill(order, is_under_way); }, tell);
    return answer;
}

Result<Preview> Server::State::order_preview(const PreviewRequest& request,
                                             OnProgress on_progress) {
    Result<Preview> preview = stopping();
    const auto make = [&] {
        is_previewing = true;
        preview = cook.preview(request);
        is_previewing = false;
    };
    orders_.place(make, [&] { on_progress({}); });
    return preview;
}

Result<Server> Server::open(const Project& project, ServerOptions options, JobSystem& jobs) {
    GALLEY_LET(Seat seat, Seat::take(project, options.cook.flavor));
    std::optional<Socket> network;
    if (options.network) {
        if (options.network->token.empty()) return Error{.message = "a network needs a token"};
        GALLEY_LET(network, listen_on(*options.network));
    }
    GALLEY_LET(Socket local, seat.listen());
    auto state = std::make_unique<State>(project, std::move(options), jobs, std::move(seat));
    state->port = network ? network->port() : 0;
    state->local_listener = std::move(local);
    state->network_listener = std::move(network);
    return Server(std::move(state));
}

Server::Server(std::unique_ptr<State> state) : state_(std::move(state)) {}
Server::Server(Server&&) noexcept = default;
Server::~Server() = default;

const std::string& Server::socket_path() const {
    return state_->seat.socket_path();
}

std::uint16_t Server::port() const {
    return state_->port;
}

Result<void> Server::run(const Observer& observer) {
    return state_->run(observer);
}

void Server::stop() {
    state_->is_stopping = true;
    state_->wake();
}

std::optional<Progress> Server::progress() const {
    if (state_->is_previewing) return Progress();
    if (!state_->is_cooking) return std::nullopt;
    return state_->cook.reporter().progress();
}

void Server::save_progress() {
    state_->cook.save_progress();
}

void Server::abandon() {
    state_->cook.stop();
    save_progress();
    (void)remove_file(socket_path());
}

} // namespace galley::serve
