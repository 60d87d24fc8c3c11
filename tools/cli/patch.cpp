#include "cli/build_pair.h"
#include "cli/command.h"
#include "cli/printing.h"
#include "os/disk.h"
#include "os/folder_use.h"
#include "os/interrupt.h"
#include "os/path.h"
#include "os/system.h"
#include "pack/patch/make_patch.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>
#include <galley/runtime/patch.h>
#include <galley_internal/core/host_file.h>
#include <galley_internal/formats/patch.h>

#include <algorithm>
#include <cstdio>
#include <tuple>

namespace galley {
namespace {

/// The file at `path` appears whole or not at all.
Result<PatchCosts> write_patch(const BuildPair& builds, const std::string& path, JobSystem& jobs) {
    if (const auto status = file_status(path); status && status->kind != FileKind::file)
        return Error{ErrorCode::io, concat("cannot write ", path, ": it is not an ordinary file")};
    const std::string partial = concat(path, '.', process_id(), ".partial");
    const InterruptWatch interrupts;
    const auto write = [&]() -> Result<PatchCosts> {
        GALLEY_TRY(remove_file(partial));
        GALLEY_LET(HostFile file, HostFile::open(partial, HostFile::Mode::append));
        const auto append = [&](Bytes bytes) -> Result<void> {
            if (interrupts.interrupted()) return Error{ErrorCode::cancelled, "interrupted"};
            return file.append(bytes);
        };
        GALLEY_LET(PatchCosts costs, make_patch(builds.from, builds.to, jobs, append));
        GALLEY_TRY(file.sync());
        GALLEY_TRY(move_file(partial, path));
        return costs;
    };
    Result<PatchCosts> costs = write();
    if (!costs) std::ignore = remove_file(partial);
    if (interrupts.interrupted()) interrupts.end_process();
    return costs;
}

/// With a percentage on a terminal, and until Ctrl-C.
Result<PatchOutcome> apply_watched(const File& patch, WritableDirectory& folder) {
    const InterruptWatch interrupts;
    const bool on_terminal = terminal_columns().has_value();
    int shown = -1;
    const auto on_progress = [&](PatchProgress progress) {
        const double total = static_cast<double>(std::max<std::uint64_t>(progress.total, 1));
        const auto percent = static_cast<int>(100 * static_cast<double>(progress.done) / total);
        if (on_terminal && std::exchange(shown, percent) != percent)
            (void)std::fprintf(stderr, "\rpatching: %d%%\033[K", percent);
        return !interrupts.interrupted();
    };
    Result<PatchOutcome> outcome = apply_patch(patch, folder, {.on_progress = on_progress});
    if (shown >= 0) (void)std::fputs("\r\033[K", stderr);
    if (interrupts.interrupted()) {
        print_notice("interrupted; the same command goes on from here");
        interrupts.end_process();
    }
    return outcome;
}

/// A game that was started before an earlier patch shows in no catalog that is still there.
Result<bool> has_open_bundles(const std::string& path, const WritableDirectory& folder) {
    GALLEY_LET(const std::vector<std::string> names, folder.list(local_bundle_folder));
    return std::ranges::any_of(names, [&](const std::string& name) {
        const auto file = WatchedFile::open(concat(path, '/', local_bundle_folder, '/', name));
        return file && file->has_readers();
    });
}

struct Applied {
    PatchBuilds builds;
    PatchOutcome outcome = PatchOutcome::patched;
    bool is_in_use = false;
    std::optional<std::size_t> removed = {}; ///< nothing if the old bundles were kept
};

Result<Applied> apply_file(const std::string& file, const std::string& path, bool keep_old) {
    GALLEY_LET(const std::optional<Descriptor> lock, try_lock_folder(path));
    if (!lock) return Error{ErrorCode::io, concat("another process is patching ", path)};
    GALLEY_LET(const WatchedFile old_catalog,
               WatchedFile::open(join_path(path, catalog_file_name)));
    const std::string_view name = name_of_file(file);
    GALLEY_LET(const std::unique_ptr<File> patch,
               host_directory(file.substr(0, file.size() - name.size()))->open(name));
    const std::shared_ptr<WritableDirectory> folder = host_directory(path);

    Applied applied;
    GALLEY_LET(applied.builds, read_patch_builds(*patch));
    GALLEY_LET(applied.outcome, apply_watched(*patch, *folder));
    GALLEY_LET(applied.is_in_use, has_open_bundles(path, *folder));
    applied.is_in_use |= applied.outcome == PatchOutcome::patched && old_catalog.has_readers();
    if (!keep_old && !applied.is_in_use) {
        GALLEY_LET(applied.removed, remove_unused_bundles(*folder));
    }
    return applied;
}

class PatchCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("patch", "Make a patch from one packed build to another, or apply one",
                       "  galley patch builds/1.0 builds/1.1 -o 1.1.patch\n"
                       "  galley patch --apply 1.1.patch install/content");
        syntax.arguments("FOLDER", folders_,
                         "The old and the new packed folder; with --apply, the one to update");
        syntax.option("-o,--output", "FILE", output_, "Where to write the patch");
        syntax.option("--apply", "FILE", input_, "Apply this patch");
        syntax.flag("--keep-old", keep_old_,
                    "With --apply: leave the old build's bundles, for a game that runs on it");
        syntax.takes_jobs();
    }

    [[nodiscard]] bool needs_project() const override { return false; }

    Result<ExitStatus> run(Invocation& invocation) override {
        if (output_ && !input_ && !keep_old_ && folders_.size() == 2)
            return blame_content(invocation, make(invocation));
        if (input_ && !output_ && folders_.size() == 1)
            return blame_content(invocation, apply(invocation));
        return Error{ErrorCode::invalid,
                     "call 'galley patch OLD NEW -o FILE' or 'galley patch --apply FILE FOLDER'"};
    }

private:
    [[nodiscard]] Result<ExitStatus> make(const Invocation& invocation) const {
        GALLEY_LET(const BuildPair builds, BuildPair::open(invocation, folders_[0], folders_[1]));
        JobSystem jobs({.workers = invocation.workers});
        GALLEY_LET(const PatchCosts costs, write_patch(builds, *output_, jobs));
        const Digest& from = builds.from.build.hash();
        const Digest& to = builds.to.build.hash();
        if (invocation.json) {
            print_json(DataNode::object({{"file", *output_},
                                         {"from", from.hex()},
                                         {"to", to.hex()},
                                         {"bytes", costs.total},
                                         {"payloads", costs.payloads.size()}}));
        } else {
            print_line(concat("wrote ", *output_, ": ", size_text(costs.total), " with ",
                              counted(costs.payloads.size(), "payload"), ", from build ",
                              build_name(from), " to ", build_name(to)));
        }
        return ExitStatus::done;
    }

    [[nodiscard]] Result<ExitStatus> apply(const Invocation& invocation) const {
        const std::string& name = folders_[0];
        GALLEY_LET(const Applied applied,
                   apply_file(invocation.path_for(*input_), invocation.path_for(name), keep_old_));
        const PatchBuilds& builds = applied.builds;
        const bool was_patched = applied.outcome == PatchOutcome::already_patched;
        if (invocation.json) {
            print_json(DataNode::object({{"outcome", was_patched ? "already_patched" : "patched"},
                                         {"from", builds.from.hex()},
                                         {"to", builds.to.hex()},
                                         {"kept_old_bundles", !applied.removed},
                                         {"removed_bundles", applied.removed.value_or(0)}}));
            return ExitStatus::done;
        }
        print_line(was_patched
                       ? concat(name, " is already patched to build ", build_name(builds.to))
                       : concat("patched ", name, " from build ", build_name(builds.from), " to ",
                                build_name(builds.to)));
        if (applied.is_in_use) print_line("a program is using the folder, so the old bundles stay");
        if (!applied.removed) {
            print_line("to remove the old bundles, apply the patch again when no game uses them");
        } else if (*applied.removed > 0) {
            print_line(concat("removed ", counted(*applied.removed, "unused bundle")));
        }
        return ExitStatus::done;
    }

    std::vector<std::string> folders_;
    std::optional<std::string> output_, input_;
    bool keep_old_ = false;
};

} // namespace

std::unique_ptr<Command> patch_command() {
    return std::make_unique<PatchCommand>();
}

} // namespace galley
