// Paths inside sources. One is rewritten if, looked up as a cook does it, it would find another
// file after the move than before, or the same file only by leniency. An address is
// rewritten if its asset gets another.

#include "cook/edits/mending.h"

#include "cook/interface/notes.h"
#include "cook/project/lookup.h"
#include "documents/unicode.h"
#include "os/path.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>

namespace galley {
namespace {

/// The file that a path finds, or the folder if it comes with a pattern. An address is its own.
struct Target {
    std::string uri; ///< empty if there is none
    bool exact = false;
    std::vector<std::string> names = {}; ///< what the pattern matches there, in byte order
};

Target target_of(const SourceTree& tree, std::string_view from, const WrittenPath& written) {
    if (is_address(written.path)) return {written.path, true};
    if (!written.pattern.empty()) {
        Result<Listing> listing = list_files(tree, from, written.path, written.pattern);
        if (!listing || listing->names.empty()) return {};
        return {*resolve_folder_uri(from, listing->folder.path), listing->folder.exact,
                std::move(listing->names)};
    }
    std::optional<Found> found = look_up(tree, from, written.path, {});
    if (!found && !written.fallback.empty()) found = look_up(tree, from, written.fallback, {});
    if (!found) return {};
    return {*resolve_uri(from, found->path), found->exact};
}

/// A model that is ignored, or passed through raw, still has its references. So has a support file,
/// such as an OBJ's materials.
const Handler* lister_for(const Source& source, const Plan& plan) {
    if (!source.is_asset() && source.skip != Skip::rule && source.skip != Skip::support)
        return nullptr;
    const Handler* handler = source.settings->processor;
    if (handler == nullptr || handler->list_paths == nullptr)
        handler = plan.usual_handler(*source.file);
    return handler != nullptr && handler->list_paths != nullptr ? handler : nullptr;
}

class SourceMender {
public:
    SourceMender(const Sides& sides, const Source& source, const Handler& handler)
        : sides_(sides), file_(*source.file), handler_(handler),
          settings_(sides.before.settings_for(source, handler)),
          new_uri_(sides.relocation(file_.uri)) {}

    Result<Mending> run() && {
        GALLEY_LET(mending_.before, read_file(file_.path()));
        GALLEY_LET(const auto paths, paths_in(mending_.before));
        for (std::size_t i = 0; i < paths.size(); ++i) mend(paths[i], i);
        if (!mending_.edits.empty() && !rewrite()) {
            mending_.edits.clear();
            for (const auto& [index, uri] : rewritten_) refuse(paths[index], uri, false);
        }
        if (mending_.edits.empty()) return Mending{.diagnostics = std::move(mending_.diagnostics)};
        return std::move(mending_);
    }

private:
    [[nodiscard]] Result<std::vector<WrittenPath>> paths_in(Bytes source) const {
        const Project& project = sides_.before.project();
        return handler_.list_paths(
            {source, project.limits.sources, project.toolset->types, settings_});
    }

    void mend(const WrittenPath& written, std::size_t index) {
        if (is_address(written.path)) return mend_address(written, index);
        const Target old = target_of(sides_.before.tree(), file_.uri, written);
        if (old.uri.empty()) return; // broken already, which is for the cook to report
        const std::string wanted = sides_.relocation(old.uri);
        if (!written.pattern.empty() && !keeps_matches(written, old)) return;
        const Target then = target_of(sides_.after, new_uri_, written);
        if (then.uri == wanted && (then.exact || !old.exact)) return;
        if (sides_.already_moved && then.exact) return; // the past is only a guess

        if (written.spelling.empty()) return refuse(written, wanted, then.uri == wanted);
        const bool stays_rooted =
            written.path.starts_with(own_mount) || (old.exact && is_rooted(written.path));
        const std::string whole = wanted + written.pattern;
        replace(written, stays_rooted ? rooted_like(written.path, new_uri_, whole)
                                      : path_between(new_uri_, whole));
        rewritten_.emplace_back(index, wanted);
    }

    void mend_address(const WrittenPath& written, std::size_t index) {
        const auto change = sides_.addresses.find(to_nfc(written.path));
        if (change == sides_.addresses.end()) return;
        if (written.spelling.empty()) return refuse(written, change->second, false);
        replace(written, change->second);
        rewritten_.emplace_back(index, change->second);
    }

    void replace(const WrittenPath& written, std::string path) {
        if (handler_.spell_path != nullptr) path = handler_.spell_path(path, written.spelling);
        mending_.edits.push_back({written.position, written.spelling, std::move(path)});
    }

    /// A pattern can follow its folder, but not a file that leaves it. That one is reported. False
    /// if the pattern will match nothing at all.
    bool keeps_matches(const WrittenPath& written, const Target& old) {
        const std::string folder = sides_.relocation(old.uri);
        const Target kept =
            target_of(sides_.after, new_uri_, {.path = folder, .pattern = written.pattern});
        const auto lost = std::ranges::find_if(old.names, [&](const std::string& name) {
            const std::string uri = sides_.relocation(old.uri + name);
            return !uri.starts_with(folder) ||
                   !std::ranges::binary_search(kept.names, uri.substr(folder.size()));
        });
        if (lost == old.names.end()) return true;
        const std::string uri = sides_.relocation(old.uri + *lost);
        mending_.diagnostics.push_back(
            {.severity = sides_.already_moved ? Severity::warning : sides_.of_breakage,
             .file = file_.shown(),
             .position = written.position,
             .message = concat("the pattern '", written.path, written.pattern,
                               "' cannot be rewritten so that it still matches ", *lost),
             .help = concat("if this needs that file, add ", path_between(new_uri_, uri),
                            " to it after the move")});
        return !kept.names.empty();
    }

    /// Makes the edits, and reads the result back to see that it says what it should.
    bool rewrite() {
        Result<Buffer> edited = edit_text(mending_.before, mending_.edits);
        if (!edited) return false;
        mending_.after = *std::move(edited);
        const auto paths = paths_in(mending_.after);
        return paths && std::ranges::all_of(rewritten_, [&](const auto& entry) {
                   const auto& [index, uri] = entry;
                   return index < paths->size() &&
                          target_of(sides_.after, new_uri_, (*paths)[index]).uri == uri;
               });
    }

    void refuse(const WrittenPath& written, const std::string& wanted, bool still_found) {
        mending_.diagnostics.push_back(
            {.severity = still_found ? Severity::warning : sides_.of_breakage,
             .file = file_.shown(),
             .position = written.position,
             .message = concat(written.place, written.place.empty() ? "" : ": ", "the path ",
                               written.path, " cannot be rewritten in this file",
                               still_found ? ", and will be found only with a warning" : ""),
             .help =
                 concat("export it again with the path ", path_between(new_uri_, wanted),
                        sides_.already_moved ? concat(", or put ", sides_.relocation.from, " back")
                                             : ", or move a folder that holds both files")});
    }

    const Sides& sides_;
    const SourceFile& file_;
    const Handler& handler_;
    const DataNode& settings_;
    std::string new_uri_;
    Mending mending_;
    std::vector<std::pair<std::size_t, std::string>> rewritten_; ///< which path, and to what target
};

} // namespace

Mending mend_source(const Sides& sides, const Source& source) {
    const Handler* handler = lister_for(source, sides.before);
    if (handler == nullptr) return {};
    Result<Mending> mending = SourceMender(sides, source, *handler).run();
    if (mending) return *std::move(mending);
    return {.diagnostics = {unchecked(*source.file, mending.error())}};
}

Diagnostic unchecked(const SourceFile& file, const Error& error) {
    Diagnostic warning =
        with_notes(concat("references in this file are not mended: ", error.message));
    warning.severity = Severity::warning;
    warning.file = file.shown();
    warning.position = error.position;
    warning.help = "once it can be read, the same 'galley mv' mends them";
    return warning;
}

} // namespace galley
