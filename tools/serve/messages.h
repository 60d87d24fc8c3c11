// What tools on this machine say to the server, over and above runtime/cook_protocol.h:
//
//   follow        no fields; answered by the last `TurnReport`, and then by each new one
//   cook          `CookOrder`; by a `CookAnswer`
//   preview       `PreviewOrder` + its content; by a `PreviewAnswer` + its catalog
//   end_preview   its name; by an empty answer
//
// Until a cook or a preview is answered, a `progress` with a `CookProgress` comes ten times a
// second.

#pragma once

#include "cook/resident_cook.h"

#include <galley_internal/runtime/cook_protocol.h>

namespace galley::serve {

/// A cook as `galley cook` would do it.
struct CookOrder {
    /// The client's `cook_identity`. The server declines with `unsupported` if it has another.
    /// Zeros take it as it is.
    Digest identity = {};

    std::vector<std::string> selection = {};
};

struct CookProgress {
    Progress progress;
    std::vector<ActionReport> ended = {}; ///< since the last such message
    std::string waiting_for = {};         ///< who holds the project, if the server must wait
};

using OnProgress = FunctionRef<void(const CookProgress&)>;

/// An external program, and where the server's `PATH` leads for it; nowhere if that is empty.
struct ToolPlace {
    std::string name;
    std::string path;
};

struct CookAnswer {
    CookReport report; ///< without phases
    std::vector<ToolPlace> tools = {};
};

/// What one turn of the server did.
struct TurnReport {
    CookReport report;
    std::int64_t duration = 0;                  ///< nanoseconds
    bool was_ordered = false;                   ///< by a client, and not by a change
    std::vector<AssetDiagnostic> standing = {}; ///< all errors and warnings that hold after it
};

/// A `PreviewRequest` without its content.
struct PreviewOrder {
    std::string name;
    std::string source;
    std::string settings;
    bool has_content = false;
};

struct PreviewAnswer {
    std::string address;
    std::vector<AssetDiagnostic> diagnostics;
};

/// Covers all but external programs that could make this process cook `project` otherwise than
/// another: the program and its worker as they now are on disk, the toolset, and the cache's place.
[[nodiscard]] Digest cook_identity(const Project& project, const std::string& worker_program);

} // namespace galley::serve

namespace galley::protocol {

void fields(Writing& to, const std::map<std::string, std::size_t>& counts);
void fields(Reading& from, std::map<std::string, std::size_t>& counts);
void fields(Writing& to, const std::optional<SharedCacheReport>& shared);
void fields(Reading& from, std::optional<SharedCacheReport>& shared);

void fields(auto& stream, Is<SharedCacheReport> auto& shared) {
    each(stream, shared.hits, shared.misses, shared.uploaded, shared.downloaded_bytes,
         shared.uploaded_bytes, shared.time_saved);
}
void fields(auto& stream, Is<Cause> auto& cause) {
    each(stream, cause.text, cause.through);
}
void fields(auto& stream, Is<ActionReport> auto& action) {
    field(stream, action.outcome, Outcome::failed);
    each(stream, action.name, action.address, action.causes, action.time.start,
         action.time.duration, action.lane, action.is_no_asset);
}
void fields(auto& stream, Is<CookReport> auto& report) {
    each(stream, report.up_to_date, report.restored, report.cooked, report.failed, report.removed,
         report.diagnostics, report.actions, report.unclaimed, report.shared_cache);
}
void fields(auto& stream, Is<serve::CookOrder> auto& order) {
    each(stream, order.identity, order.selection);
}
void fields(auto& stream, Is<serve::CookProgress> auto& news) {
    auto& progress = news.progress;
    each(stream, progress.done, progress.total, progress.work_done, progress.work_total,
         progress.current, news.ended, news.waiting_for);
}
void fields(auto& stream, Is<serve::ToolPlace> auto& tool) {
    each(stream, tool.name, tool.path);
}
void fields(auto& stream, Is<serve::CookAnswer> auto& answer) {
    each(stream, answer.report, answer.tools);
}
void fields(auto& stream, Is<serve::TurnReport> auto& turn) {
    each(stream, turn.report, turn.duration, turn.was_ordered, turn.standing);
}
void fields(auto& stream, Is<serve::PreviewOrder> auto& order) {
    each(stream, order.name, order.source, order.settings, order.has_content);
}
void fields(auto& stream, Is<serve::PreviewAnswer> auto& answer) {
    each(stream, answer.address, answer.diagnostics);
}

} // namespace galley::protocol
