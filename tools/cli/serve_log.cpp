#include "cli/serve_log.h"

#include "cli/cook_report.h"
#include "cli/printing.h"
#include "documents/json.h"

#include <galley/core/text.h>

#include <algorithm>
#include <cstdio>

namespace galley {
namespace {

std::size_t errors_in(std::span<const AssetDiagnostic> diagnostics) {
    return static_cast<std::size_t>(std::ranges::count(
        diagnostics, Severity::error, [](const auto& about) { return about.diagnostic.severity; }));
}

/// "cooked game:/a.png, game:/b.png and 7 more; failed game:/c.png"
std::string changes_text(const CookReport& report) {
    constexpr std::size_t most_names = 3;
    std::string text;
    for (const Outcome outcome : {Outcome::cooked, Outcome::restored, Outcome::failed}) {
        std::size_t count = 0;
        for (const ActionReport& action : report.actions) {
            if (action.outcome != outcome || action.is_no_asset || ++count > most_names) continue;
            text += count > 1 ? "," : concat(text.empty() ? "" : "; ", name_of(outcome));
            text += concat(' ', action.name);
        }
        if (count > most_names) text += concat(" and ", count - most_names, " more");
    }
    if (report.removed > 0)
        text += concat(text.empty() ? "" : "; ", "removed ", counted(report.removed, "stale file"));
    return text.empty() ? "nothing to cook" : text;
}

} // namespace

void ServeLog::emit(const char* name, const DataNode& facts, const std::string& text) {
    display_.erase_bar();
    if (json_) {
        DataNode event = DataNode::object({{"event", name}});
        for (const DataNode::Member& member : facts.members()) event.set(member.key, member.value);
        const char start = std::exchange(has_emitted_, true) ? ',' : '[';
        (void)std::fputs(concat(start, write_json(event), '\n').c_str(), stdout);
    } else {
        print_line(text);
    }
    (void)flush_output();
}

void ServeLog::listening(const serve::Server& server, const Flavor& flavor,
                         const std::string& host) {
    DataNode facts =
        DataNode::object({{"process", process_id()}, {"socket", server.socket_path()}});
    std::string text = concat("serving cooked/", flavor.name(), " to this user");
    if (!host.empty()) {
        facts.set("host", host);
        facts.set("port", server.port());
        text += concat(", and on ", host, " port ", server.port(), " to those with the token");
    }
    const std::scoped_lock lock(mutex_);
    emit("listening", facts, text);
}

void ServeLog::watching(const Project& project, const std::string& polling_reason) {
    DataNode mounts = DataNode::object();
    std::string text = polling_reason.empty() ? "watching" : "polling";
    for (const Mount& mount : project.mounts) {
        if (mount.name == builtin_mount) continue;
        text += concat(mounts.members().empty() ? " " : ", ", mount.folder);
        mounts.set(mount.name, mount.folder);
    }
    if (!polling_reason.empty()) text += concat(" (", polling_reason, ')');
    const std::scoped_lock lock(mutex_);
    emit("watching", DataNode::object({{"mounts", std::move(mounts)}, {"polling", polling_reason}}),
         text);
}

void ServeLog::cooked(const serve::TurnReport& turn) {
    const CookReport& report = turn.report;
    const std::scoped_lock lock(mutex_);
    display_.erase_bar();
    display_ = CookDisplay({});
    print_diagnostics(report.diagnostics);
    const std::size_t errors = errors_in(turn.standing);

    DataNode facts = to_json(report, turn.duration);
    facts.set("ordered", turn.was_ordered);
    facts.set("standing_errors", errors);
    DataNode& actions = facts.set("actions", DataNode::array());
    for (const ActionReport& action : report.actions) {
        if (json_ && is_ready_ && !action.is_no_asset) actions.push_back(to_json(action));
    }

    if (!std::exchange(is_ready_, true)) {
        emit("ready", facts, concat("ready: ", counts_text(report, turn.duration, false)));
    } else if (turn.was_ordered) {
        emit("cooked", facts, concat("on request: ", counts_text(report, turn.duration, false)));
    } else {
        std::string text = concat(changes_text(report), " (", duration_text(turn.duration), ')');
        if (errors > 0) text += concat("; ", counted(errors, "error"), " to mend");
        if (errors == 0 && errors_ > 0) text += "; no errors are left";
        emit("cooked", facts, text);
    }
    errors_ = errors;
}

void ServeLog::visited(serve::Audience audience, bool has_come) {
    constexpr std::string_view names[] = {"game", "device", "editor"};
    const std::string_view name = names[static_cast<std::size_t>(audience)];
    const char* const verb = has_come ? "connected" : "disconnected";
    const std::scoped_lock lock(mutex_);
    emit(verb, DataNode::object({{"client", name}}), concat(name, ' ', verb));
}

void ServeLog::waiting_for(std::string_view holder) {
    const std::scoped_lock lock(mutex_);
    display_.erase_bar();
    print_waiting_for(holder);
}

void ServeLog::progress(const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    if (progress.done < progress.total) display_.draw_bar(progress);
}

void ServeLog::stopped(std::span<const Diagnostic> causes) {
    const std::scoped_lock lock(mutex_);
    display_.erase_bar();
    print_diagnostics(causes);
    emit("stopped", DataNode::object({{"diagnostics", to_json(causes)}}), "stopped");
    if (json_) print_line("]");
    (void)flush_output();
}

} // namespace galley
