#include "cli/command.h"
#include "cli/printing.h"
#include "cook/edits/move.h"
#include "cook/project/source_tree.h"
#include "cook/project_lock.h"
#include "os/disk.h"
#include "os/interrupt.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

namespace galley {
namespace {

/// The two arguments as URIs, with the endings that say what a folder stands for.
Result<MoveRequest> resolved(Invocation& invocation, MoveRequest request) {
    for (const std::string& name : {request.from, request.to}) {
        if (!is_address(name)) continue;
        return Error{ErrorCode::invalid,
                     concat(name, " is an address; name a source by its path or its URI")};
    }
    // One of the two does not exist, so the other decides where both start.
    const auto is_there = [&](std::string_view folder) {
        return file_status(join_path(folder, request.from)) ||
               file_status(join_path(folder, request.to));
    };
    if (!is_there(invocation.folder) && is_there(".")) invocation.folder = ".";
    const std::string_view ending = request.to.ends_with('/')    ? "/"
                                    : request.to.ends_with("/.") ? "/."
                                                                 : "";
    GALLEY_LET(request.from, invocation.uri_for(request.from));
    GALLEY_LET(request.to, invocation.uri_for(request.to));
    if (!request.to.ends_with(ending)) request.to += ending;
    return request;
}

/// Ctrl-C takes effect once all is done or undone.
void apply_undisturbed(Move& move) {
    const InterruptWatch watch;
    const Result<void> done = apply_move(move);
    if (!done) move.diagnostics.push_back(to_diagnostic(done.error(), ""));
    if (watch.interrupted()) watch.end_process();
}

std::string_view why_not(const Move& move) {
    if (move.collides) return "nothing was changed";
    return move.already_moved
               ? "nothing was changed; --force mends the other references and leaves these broken"
               : "nothing was changed; --force moves it anyway and leaves these references broken";
}

void print_move(const Move& move, const std::string& root, bool dry_run) {
    const auto shown = [&](const std::string& path) { return relative_path(root, path); };
    if (move.already_moved) print_line(concat(move.uris.from, " is at ", move.uris.to, " already"));
    for (const auto& [from, to] : move.renames) {
        print_line(concat(dry_run ? "would move " : "moved ", shown(from), " to ", shown(to)));
    }
    std::size_t references = 0;
    for (const Rewrite& file : move.rewrites) {
        references += file.changes.size();
        for (const auto& [position, before, after] : file.changes) {
            print_line(concat("  ", shown(file.path), ':', position.line, ':', position.column,
                              ": ", before, " -> ", after));
        }
    }
    print_line(concat(dry_run ? "would mend " : "mended ", counted(references, "reference")));

    constexpr std::size_t most = 20;
    if (!move.addresses.empty()) print_line("addresses that your game's code may hold:");
    for (std::size_t i = 0; i < std::min(move.addresses.size(), most); ++i) {
        print_line(concat("  ", move.addresses[i].from, " -> ", move.addresses[i].to));
    }
    if (move.addresses.size() > most) {
        print_line(concat("  and ", move.addresses.size() - most, " more, which --json lists"));
    }
}

DataNode move_json(const Move& move, const std::string& root, bool done) {
    const auto pair = [](const std::string& from, const std::string& to) {
        return DataNode::object({{"from", from}, {"to", to}});
    };
    DataNode result = pair(move.uris.from, move.uris.to);
    result.set("done", done);
    result.set("already_moved", move.already_moved);
    DataNode& files = result.set("moves", DataNode::array());
    for (const auto& [from, to] : move.renames) {
        files.push_back(pair(relative_path(root, from), relative_path(root, to)));
    }
    DataNode& references = result.set("references", DataNode::array());
    for (const Rewrite& file : move.rewrites) {
        for (const auto& [position, before, after] : file.changes) {
            references.push_back(DataNode::object({{"file", relative_path(root, file.path)},
                                                   {"line", position.line},
                                                   {"column", position.column},
                                                   {"from", before},
                                                   {"to", after}}));
        }
    }
    DataNode& addresses = result.set("addresses", DataNode::array());
    for (const auto& [from, to] : move.addresses) addresses.push_back(pair(from, to));
    result.set("diagnostics", to_json(move.diagnostics));
    return result;
}

class MvCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("mv", "Move a file or folder, and mend what refers to it",
                       "  galley mv props/crate.gltf props/wood/\n"
                       "  galley mv game:/tex game:/art/textures --dry-run\n"
                       "  git mv a.png b.png && galley mv a.png b.png     only mends references");
        syntax.argument("FROM", request_.from, "A path or URI; it may have been moved already");
        syntax.argument("TO", request_.to, "Its new name, or a folder to put it into");
        syntax.flag("-n,--dry-run", dry_run_, "Say what would change, and change nothing");
        syntax.flag("--force", request_.force, "Move even if a reference cannot be rewritten");
    }

    Result<ExitStatus> run(Invocation& invocation) override {
        const Project& project = *invocation.project;
        std::optional<FileLock> lock; // a cook must not see the move half done
        if (!dry_run_) {
            GALLEY_LET(lock, lock_project(project, "galley mv", print_waiting_for));
        }
        JobSystem jobs;
        GALLEY_LET(const MoveRequest request, resolved(invocation, request_));
        GALLEY_LET(Move move, plan_move(project, request, jobs));
        const bool allowed = !move.has_errors();
        if (allowed && !dry_run_) apply_undisturbed(move);
        print_diagnostics(move.diagnostics);
        if (invocation.json) {
            print_json(move_json(move, project.root, !dry_run_ && !move.has_errors()));
        } else if (!allowed) {
            print_notice(why_not(move));
        } else if (!move.has_errors()) {
            print_move(move, project.root, dry_run_);
        }
        return move.has_errors() ? ExitStatus::failure : ExitStatus::done;
    }

private:
    MoveRequest request_;
    bool dry_run_ = false;
};

} // namespace

std::unique_ptr<Command> mv_command() {
    return std::make_unique<MvCommand>();
}

} // namespace galley
