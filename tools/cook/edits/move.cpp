#include "cook/edits/move.h"

#include "cook/edits/consequences.h"
#include "cook/edits/mending.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <algorithm>

namespace galley {
namespace {

template <class... Pieces>
Error refusal(const Pieces&... pieces) {
    return {ErrorCode::invalid, concat(pieces...)};
}

/// One end of a move.
struct Place {
    std::string uri;  ///< without a `/` at the end, unless it is a mount's own folder
    std::string path; ///< in the Unicode form that the disk has, as far as it exists
    std::optional<FileStatus> status = {};

    [[nodiscard]] bool is_folder() const { return status && status->kind == FileKind::folder; }
};

std::string disk_path(const Project& project, const SourceTree& tree, const std::string& uri) {
    if (const SourceFile* file = tree.find(uri)) return file->path();
    const std::string whole = uri.ends_with('/') ? uri : uri + '/';
    for (std::string_view above = whole; !above.empty(); above = folder_uri_above(above)) {
        const auto folder = std::ranges::lower_bound(tree.folders(), above, {}, &SourceFolder::uri);
        if (folder == tree.folders().end() || (*folder)->uri != above) continue;
        return normal_path(join_path((*folder)->path, whole.substr(above.size())));
    }
    return project.path_of(uri).value_or("");
}

Place place_at(const Project& project, const SourceTree& tree, std::string uri) {
    Place place = {.path = disk_path(project, tree, uri)};
    place.uri = std::move(uri);
    if (const Result<FileStatus> status = file_status(place.path)) place.status = *status;
    return place;
}

Result<Place> place_named(const Project& project, const SourceTree& tree, const std::string& name) {
    const std::optional<std::string> path =
        ContentUri::has_mount(name) ? project.path_of(name) : name;
    std::optional<std::string> uri = path ? project.uri_of(normal_path(*path)) : std::nullopt;
    if (!uri) return refusal(name, " lies outside the project's mounts");
    return place_at(project, tree, *std::move(uri));
}

/// `to`, or the place in it if it stands for the folder that `from` goes into.
Result<Place> destination(const Project& project, const SourceTree& tree, const Place& from,
                          const std::string& name) {
    GALLEY_LET(Place to, place_named(project, tree, name));
    const bool respelled = fold_case(from.uri) == fold_case(to.uri) && from.status && to.status &&
                           from.status->is(*to.status);
    if (respelled) to.status.reset(); // this file system does not tell the two names apart
    if (!to.is_folder() && !name.ends_with('/')) return to;
    if (!from.status && name.ends_with("/.")) return to;

    Place inside = place_at(project, tree, join_path(to.uri, name_of_file(from.uri)));
    if (!from.status && inside.is_folder() && !name.ends_with('/')) {
        return refusal(from.uri, " is gone; say ", to.uri,
                       "/ if it was moved into that folder, or ", to.uri,
                       "/. if it was renamed to it");
    }
    // What is gone may have been a folder that was renamed to `to`, unless it has a file's name.
    const std::string extension = ascii_lower(extension_of(from.uri));
    const bool was_file = project.toolset->handler_for(extension) != nullptr ||
                          project.toolset->is_shared(extension) ||
                          skip_for_file("", extension) != Skip::none;
    return from.status || inside.status || was_file ? inside : to;
}

Result<void> check_end(const Project& project, const SourceTree& tree, const Place& place) {
    for (const Mount& mount : project.mounts) {
        if (!path_below(place.path, mount.folder)) continue;
        return refusal(place.uri, " is or holds the mount '", mount.name,
                       "'; move it yourself, and change [mounts] in ", project_file_name);
    }
    GALLEY_TRY(ContentUri::parse(place.uri));
    if (place.uri.ends_with(sidecar_suffix)) {
        return refusal(place.uri, " is a sidecar; name its file, and it moves along");
    }
    const bool is_own =
        is_builtin(place.uri) || name_of_file(place.uri) == project_file_name ||
        path_below(place.path, project.root) ||
        skip_of_folder(tree, place.uri + '/') == Skip::galley_own ||
        std::ranges::any_of(std::array{".galley", "cooked", "packed"}, [&](const char* name) {
            return path_below(join_path(project.root, name), place.path).has_value();
        });
    if (is_own) return refusal(place.uri, " is Galley's own");
    return {};
}

Result<void> check_ends(const Project& project, const SourceTree& tree, const Place& from,
                        const Place& to) {
    GALLEY_TRY(check_end(project, tree, from));
    if (!from.status && !to.status) {
        return Error{ErrorCode::not_found,
                     concat("neither ", from.uri, " nor ", to.uri, " exists")};
    }
    GALLEY_TRY(check_end(project, tree, to));
    if (from.uri == to.uri) return refusal(from.uri, " is there already");
    if (path_below(from.uri, to.uri)) return refusal(from.uri, " cannot move into itself");
    if (from.status && to.status) return refusal(to.uri, " exists, and would be overwritten");
    const Skip skip =
        skip_of_folder(tree, from.is_folder() ? from.uri + '/' : folder_uri_of(from.uri));
    if (from.status && skip != Skip::none) {
        return refusal(from.uri, " is skipped (", describe_skip(skip),
                       "); move it yourself, and then this command mends the references");
    }
    return {};
}

/// A file that is said to have moved may have been edited or converted too, but hardly into another
/// kind of file.
Result<void> check_is_same_kind(const Toolset& toolset, const Place& from, const Place& to) {
    const std::string before = ascii_lower(extension_of(from.uri));
    const std::string after = ascii_lower(extension_of(to.uri));
    const auto takes_both = [&](const Handler& handler) {
        const auto takes = [&](std::string_view extension) {
            return std::ranges::count(handler.extensions, extension) != 0 ||
                   std::ranges::count(handler.shared_extensions, extension) != 0;
        };
        return takes(before) && takes(after);
    };
    if (to.is_folder() || before == after || std::ranges::any_of(toolset.handlers, takes_both))
        return {};
    return refusal(from.uri, " does not exist, and ", to.uri,
                   " is another kind of file; if that is where it went, add --force");
}

Result<std::vector<Move::Pair>> renames_for(const SourceTree& tree, const Place& from,
                                            const Place& to) {
    std::vector<Move::Pair> renames;
    if (from.status) renames.push_back({from.path, to.path});
    if (const SourceFile* sidecar = tree.find(concat(from.uri, sidecar_suffix))) {
        const std::string path = concat(to.path, sidecar_suffix);
        if (tree.find(concat(to.uri, sidecar_suffix)) != nullptr) {
            return refusal(to.uri, sidecar_suffix, " exists, and would be overwritten");
        }
        renames.push_back({sidecar->path(), path});
    }
    return renames;
}

std::string path_after(const Move& move, const SourceFile& file) {
    std::string path = normal_path(file.path());
    for (const auto& [from, to] : move.renames) {
        if (const auto below = path_below(from, path)) return join_path(to, *below);
    }
    return path;
}

void add_mending(Move& move, Mending mending, std::string path) {
    std::ranges::move(mending.diagnostics, std::back_inserter(move.diagnostics));
    if (mending.edits.empty()) return;
    Rewrite rewrite = {std::move(path), {}, std::move(mending.before), std::move(mending.after)};
    for (TextEdit& edit : mending.edits) {
        rewrite.changes.push_back({edit.position, std::move(edit.before), std::move(edit.after)});
    }
    move.rewrites.push_back(std::move(rewrite));
}

void mend_files(const Sides& sides, Move& move, JobSystem& jobs) {
    const std::span<const Source> sources = sides.before.sources();
    std::vector<Mending> mendings(sources.size());
    jobs.parallel_for(sources.size(), 16, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const SourceFile& file = *sources[i].file;
            if (is_builtin(file.uri)) continue;
            const bool is_sidecar =
                file.uri.ends_with(sidecar_suffix) && !file.name().starts_with('.');
            mendings[i] = is_sidecar ? mend_sidecar(sides, file) : mend_source(sides, sources[i]);
        }
    });
    for (std::size_t i = 0; i < sources.size(); ++i) {
        if (sources[i].is_builtin()) continue;
        std::string path = path_after(move, *sources[i].file);
        if (sides.of_breakage == Severity::error && !move.already_moved) {
            move.expected_files.push_back(path);
        }
        add_mending(move, std::move(mendings[i]), std::move(path));
    }
    std::ranges::move(check_depends(sides), std::back_inserter(move.diagnostics));
}

} // namespace

bool Move::has_errors() const {
    return std::ranges::count(diagnostics, Severity::error, &Diagnostic::severity) != 0;
}

Result<Move> plan_move(const Project& project, const MoveRequest& request, JobSystem& jobs) {
    const SourceTree tree(project, jobs);
    GALLEY_LET(const Place from, place_named(project, tree, request.from));
    GALLEY_LET(const Place to, destination(project, tree, from, request.to));
    GALLEY_TRY(check_ends(project, tree, from, to));
    if (!from.status && !request.force) GALLEY_TRY(check_is_same_kind(*project.toolset, from, to));
    Move move = {.uris = {from.uri, to.uri}, .already_moved = !from.status};
    GALLEY_LET(move.renames, renames_for(tree, from, to));

    const Relocation relocation = {from.uri, to.uri};
    const Plan before(project, Flavor(), relocated(tree, relocation.reversed()), jobs);
    const SourceTree tree_after(relocated(tree, relocation));
    Sides sides = {.relocation = relocation,
                   .before = before,
                   .after = tree_after,
                   .already_moved = move.already_moved,
                   .sidecar_stayed = move.already_moved && !move.renames.empty(),
                   .of_breakage = request.force ? Severity::warning : Severity::error};
    GALLEY_LET(Mending mending, mend_project_file(sides));
    GALLEY_LET(const Project mended, parse_project(mending.after, project.root, *project.toolset));
    const Plan after(mended, Flavor(), relocated(tree, relocation), jobs);
    sides.addresses = vacated_addresses(before, after, relocation);
    GALLEY_LET(mending, mend_project_file(sides)); // again, for the addresses in its settings

    mend_files(sides, move, jobs);
    add_mending(move, std::move(mending), join_path(project.root, project_file_name));
    std::ranges::move(check_recorded_paths(sides), std::back_inserter(move.diagnostics));
    note_consequences(before, after, relocation, move);
    return move;
}

} // namespace galley
