#include "cli/command.h"
#include "cli/printing.h"
#include "cook/project/skips.h"
#include "documents/canonical.h"
#include "documents/syntax.h"
#include "os/folder.h"
#include "os/path.h"
#include "os/read_only.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

/// The syntax that a file's name promises.
std::optional<DocumentSyntax> syntax_by_name(std::string_view path) {
    const std::string extension = ascii_lower(extension_of(path));
    if (extension == "json" || extension == "jsonc" || extension == "matgraph")
        return DocumentSyntax::json;
    if (extension == "xml") return DocumentSyntax::xml;
    return std::nullopt;
}

/// Whether it is one of Galley's own documents, which come in several syntaxes.
bool is_game_data(std::string_view path) {
    const std::string extension = ascii_lower(extension_of(path));
    return extension == "prefab" || extension == "level" || extension == "data" ||
           extension == "mat" || extension == "matinst" || extension == "frame";
}

/// One run over files and folders. Paths are as the caller gave them, and start at `folder`.
class Formatter {
public:
    Formatter(std::string folder, bool writes) : folder_(std::move(folder)), writes_(writes) {}

    void visit(const std::string& path, bool is_named) {
        const Result<FileStatus> status = file_status(on_disk(path));
        if (!status) return fail(path, status.error());
        const bool is_folder = status->kind == FileKind::folder;
        if (!is_named && !(is_folder ? is_worth_entering(path) : is_document(path))) return;
        if (!is_folder && status->kind != FileKind::file)
            return fail(path, {ErrorCode::io, "this is no regular file, nor a link to one"});
        // Links and overlapping arguments can lead to one place many times.
        const Result<std::string> real = real_path(on_disk(path));
        if (!real) return fail(path, real.error());
        if (!seen_.insert(*real).second) return;
        const Result<void> done =
            is_folder ? format_folder(path, is_named) : format_file(path, is_named);
        if (!done) fail(path, done.error());
    }

    std::vector<std::string> changed;
    std::size_t unchanged = 0;
    std::vector<std::string> skipped; ///< game data in another syntax
    std::vector<Diagnostic> failures;

private:
    static bool is_document(std::string_view path) {
        const Skip skip = skip_for_file(name_of_file(path), ascii_lower(extension_of(path)));
        return skip == Skip::none && (syntax_by_name(path) || is_game_data(path));
    }

    [[nodiscard]] bool is_worth_entering(const std::string& path) const {
        const bool at_top = !!file_status(on_disk(join_path(folder_of(path), project_file_name)));
        return skip_for_folder(name_of_file(path), at_top) == Skip::none;
    }

    [[nodiscard]] std::string on_disk(const std::string& path) const {
        return folder_ == "." ? path : join_path(folder_, path);
    }

    void fail(const std::string& path, const Error& error) {
        failures.push_back(to_diagnostic(error, path));
    }

    Result<void> format_folder(std::string_view path, bool is_named) {
        GALLEY_LET(const Folder folder, Folder::open(on_disk(std::string(path))));
        GALLEY_LET(std::vector<std::string> names, folder.names());
        if (!is_named && skip_for_contents(names) == Skip::build_tree) return {};
        std::ranges::sort(names);
        while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
        for (const std::string& name : names)
            visit(join_path(path == "." ? "" : path, name), false);
        return {};
    }

    Result<void> format_file(const std::string& path, bool is_named) {
        GALLEY_LET(const Buffer before, read_file(on_disk(path)));
        GALLEY_TRY(check_not_lfs_pointer(before));
        std::optional<DocumentSyntax> syntax = syntax_by_name(path);
        if (!syntax) syntax = syntax_of(before);
        if (syntax != DocumentSyntax::json && syntax != DocumentSyntax::xml) {
            if (!is_game_data(path) || (is_named && !syntax))
                return Error{ErrorCode::unsupported, "this is neither XML nor JSON"};
            skipped.push_back(path);
            return {};
        }
        GALLEY_LET(const std::string after,
                   syntax == DocumentSyntax::xml ? canonical_xml(before) : canonical_json(before));
        if (after == text_of(before)) {
            ++unchanged;
            return {};
        }
        if (writes_) {
            GALLEY_TRY(check_not_read_only(on_disk(path)));
            GALLEY_TRY(replace_file(on_disk(path), bytes_of(after)));
        }
        changed.push_back(path);
        return {};
    }

    std::string folder_;
    bool writes_;
    std::set<std::string> seen_;
};

class FmtCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("fmt", "Rewrite XML and JSON documents in canonical form",
                       "  galley fmt props/buoy.prefab levels\n"
                       "  galley fmt --check .                      for a commit hook");
        syntax.arguments("FILES", paths_, "Files, or folders to search for documents");
        syntax.flag("--check", check_, "Only list what would change, and then exit with 1");
    }

    [[nodiscard]] bool needs_project() const override { return false; }

    Result<ExitStatus> run(Invocation& invocation) override {
        if (paths_.empty()) return Error{ErrorCode::invalid, "name the files or folders to format"};
        Formatter formatter(invocation.folder, !check_);
        for (const std::string& path : paths_) formatter.visit(path, true);
        print_diagnostics(formatter.failures);
        invocation.json ? print_as_json(formatter) : print_as_text(formatter);
        const bool is_clean = formatter.failures.empty() && (!check_ || formatter.changed.empty());
        return is_clean ? ExitStatus::done : ExitStatus::failure;
    }

private:
    static void print_as_json(const Formatter& run) {
        print_json(DataNode::object(
            {{"changed", DataNode::array({run.changed.begin(), run.changed.end()})},
             {"unchanged", run.unchanged},
             {"skipped", DataNode::array({run.skipped.begin(), run.skipped.end()})},
             {"failed", run.failures.size()},
             {"diagnostics", to_json(run.failures)}}));
    }

    void print_as_text(const Formatter& run) const {
        for (const std::string& path : run.changed) print_line(path);
        (void)flush_output(); // both may go to one place
        std::string summary =
            concat(counted(run.changed.size(), "file"), check_ ? " to format, " : " formatted, ",
                   run.unchanged, " unchanged");
        if (!run.skipped.empty())
            summary += concat(", ", run.skipped.size(), " skipped (neither XML nor JSON)");
        if (!run.failures.empty()) summary += concat(", ", run.failures.size(), " failed");
        print_notice(summary);
    }

    std::vector<std::string> paths_;
    bool check_ = false;
};

} // namespace

std::unique_ptr<Command> fmt_command() {
    return std::make_unique<FmtCommand>();
}

} // namespace galley
