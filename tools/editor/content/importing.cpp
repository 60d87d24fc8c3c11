#include "editor/content/importing.h"

#include "cook/project/recipe.h"
#include "cook/project/source_tree.h"
#include "documents/unicode.h"
#include "editor/content/new_files.h"
#include "os/folder.h"
#include "os/open_file.h"
#include "os/path.h"
#include "os/system.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>
#include <set>

namespace galley::editor {
namespace {

constexpr std::size_t piece_size = 1 << 20;

std::string_view stem_of(std::string_view path) {
    const std::string_view extension = extension_of(path);
    return path.substr(0, path.size() - (extension.empty() ? 0 : extension.size() + 1));
}

bool is_file(const std::string& path) {
    const Result<FileStatus> status = file_status(path);
    return status && status->kind == FileKind::file;
}

Result<void> read_in_pieces(const std::string& path, FunctionRef<Result<void>(Bytes)> take) {
    GALLEY_LET(InputFile file, InputFile::open(path));
    for (Buffer piece(piece_size); piece.size() == piece_size;) {
        GALLEY_LET(const std::size_t count, file.read(piece));
        piece.resize(count);
        GALLEY_TRY(take(piece));
    }
    return {};
}

bool have_same_bytes(const std::string& left, const std::string& right) {
    const auto hash_of = [](const std::string& path) -> std::optional<Digest> {
        Sha256 hash;
        const auto add = [&](Bytes piece) { return hash.update(piece), Result<void>(); };
        return read_in_pieces(path, add) ? std::optional(hash.finish()) : std::nullopt;
    };
    return is_file(right) && hash_of(left) == hash_of(right);
}

class Importer {
public:
    Importer(const Project& project, std::string place, const std::atomic<bool>& is_closing)
        : project_(project), place_(std::move(place)), is_closing_(is_closing) {}

    /// Gives the path of the copy, with a `/` after a folder's.
    [[nodiscard]] Result<std::string> import(const std::string& path);

    /// The paths, from its folder, of a file and of all that it brings.
    [[nodiscard]] std::vector<std::string> group_of(const std::string& path) const;

private:
    [[nodiscard]] std::vector<WrittenPath> paths_named_in(const std::string& path) const;
    [[nodiscard]] bool is_taken(const std::string& path) const;
    [[nodiscard]] std::string free_path(std::string_view stem, std::string_view suffix) const;
    [[nodiscard]] Result<void> copy_file(const std::string& from, const std::string& to) const;
    [[nodiscard]] Result<void> copy_folder(const std::string& from, const std::string& to) const;

    const Project& project_;
    std::string place_;
    const std::atomic<bool>& is_closing_;
};

std::vector<WrittenPath> Importer::paths_named_in(const std::string& path) const {
    const Handler* handler = project_.toolset->handler_for(ascii_lower(extension_of(path)));
    if (handler == nullptr || handler->list_paths == nullptr) return {};
    RecipeBook recipes{std::string(default_target)};
    const Result<const Recipe*> recipe = recipes.recipe(*handler, DataNode::object(), "");
    const Result<Buffer> bytes = read_file(path);
    if (!recipe || !bytes) return {};
    Result<std::vector<WrittenPath>> named = handler->list_paths(
        {*bytes, project_.limits.sources, project_.toolset->types, (*recipe)->settings});
    return named ? *std::move(named)
                 : std::vector<WrittenPath>(); // the cook will say what is wrong
}

std::vector<std::string> Importer::group_of(const std::string& path) const {
    const std::string_view top = folder_of(path);
    std::vector<std::string> group = {std::string(name_of_file(path))};
    const auto add = [&](const std::string& relative) {
        const bool is_below = !relative.starts_with("../") && !relative.starts_with('/');
        if (is_below && std::ranges::count(group, relative) == 0 &&
            is_file(join_path(top, relative)))
            group.push_back(relative);
    };
    for (std::size_t next = 0; next < group.size();) {
        const std::string member = std::string(group[next++]); // the group grows meanwhile
        add(concat(member, sidecar_suffix));
        for (WrittenPath& named : paths_named_in(join_path(top, member))) {
            std::ranges::replace(named.path, '\\', '/');
            add(normal_path(join_path(folder_of(member), named.path)));
        }
    }
    return group;
}

/// By a file or folder of that name, or by a file that would have the same address.
bool Importer::is_taken(const std::string& path) const {
    const auto address_of = [&](std::string_view file) {
        const Handler* handler = project_.toolset->handler_for(ascii_lower(extension_of(file)));
        const bool is_bare = handler != nullptr && !handler->keeps_extension;
        return ascii_lower(concat(is_bare ? stem_of(file) : file, is_bare ? "#" : ""));
    };
    return std::ranges::count(paths_in(std::string(folder_of(path))), address_of(path),
                              address_of) > 0;
}

std::string Importer::free_path(std::string_view stem, std::string_view suffix) const {
    std::string path = join_path(place_, concat(stem, suffix));
    for (int number = 2; is_taken(path); ++number)
        path = join_path(place_, concat(stem, ' ', number, suffix));
    return path;
}

/// The copy is hidden until it is whole.
Result<void> Importer::copy_file(const std::string& from, const std::string& to) const {
    GALLEY_TRY(create_folders(std::string(folder_of(to))));
    const std::string partial =
        concat(folder_of(to), "/.importing-", process_id(), '-', wall_clock());
    GALLEY_LET(AppendFile file, AppendFile::open(partial));
    Result<void> copied = read_in_pieces(from, [&](Bytes piece) -> Result<void> {
        if (is_closing_) return Error{ErrorCode::cancelled, "the project was closed"};
        return file.append(piece);
    });
    if (copied) copied = move_file(partial, to);
    if (!copied) (void)remove_file(partial);
    return copied;
}

Result<void> Importer::copy_folder(const std::string& from, const std::string& to) const {
    GALLEY_TRY(create_folders(to));
    for (const std::string& path : paths_in(from)) {
        GALLEY_LET(const FileStatus status, file_status(path));
        const std::string copy = join_path(to, name_of_file(path));
        if (name_of_file(path).starts_with('.')) continue;
        if (status.kind == FileKind::file) GALLEY_TRY(copy_file(path, copy));
        if (status.kind != FileKind::folder) continue;
        GALLEY_LET(const std::string real, real_path(path));
        if (real == path) GALLEY_TRY(copy_folder(path, copy)); // a link could lead round for ever
    }
    return {};
}

Result<std::string> Importer::import(const std::string& path) {
    GALLEY_LET(const FileStatus status, file_status(path));
    const std::string_view name = name_of_file(path);
    if (status.kind == FileKind::folder) {
        GALLEY_LET(const std::string real, real_path(path));
        GALLEY_LET(const std::string target, real_path(place_));
        if (path_below(real, target))
            return Error{ErrorCode::invalid, "a folder cannot be imported into itself"};
        const std::string copy = free_path(name, "");
        GALLEY_TRY(copy_folder(real, copy));
        return copy + '/';
    }
    if (status.kind != FileKind::file) return Error{ErrorCode::invalid, "it is not a file"};

    std::vector<std::string> group = group_of(path);
    const auto source = [&](const std::string& member) {
        return join_path(folder_of(path), member);
    };
    const auto is_there = [&](const std::string& member) {
        return have_same_bytes(source(member), join_path(place_, member));
    };
    const bool fits = std::ranges::all_of(group, [&](const std::string& member) {
        return !is_taken(join_path(place_, member)) || is_there(member);
    });
    const std::string_view stem = stem_of(name);
    if (!fits && group.size() == 1) {
        std::string copy = free_path(stem, name.substr(stem.size()));
        GALLEY_TRY(copy_file(path, copy));
        return copy;
    }
    const std::string folder = fits ? place_ : free_path(stem, "");
    std::ranges::reverse(group); // what is needed comes before what needs it
    for (const std::string& member : group) {
        const std::string copy = join_path(folder, member);
        if (!is_file(copy)) GALLEY_TRY(copy_file(source(member), copy));
    }
    return join_path(folder, name);
}

Imported import_all(const Project& project, const std::vector<std::string>& paths,
                    const std::string& folder, const std::atomic<bool>& is_closing) {
    const Result<std::string> place = writable_path(project, folder);
    if (!place) return {.problems = {to_diagnostic(place.error(), folder)}};
    Importer importer(project, *place, is_closing);
    Imported imported;

    // Those with most companions go first, so that a companion that was dropped too comes once.
    std::multimap<std::size_t, std::string, std::greater<>> by_size;
    for (const std::string& path : paths)
        by_size.emplace(importer.group_of(normal_path(path)).size(), normal_path(path));
    std::set<std::string> brought;
    for (const auto& [size, path] : by_size) {
        if (brought.contains(path)) continue;
        const Result<std::string> copy = importer.import(path);
        if (!copy) {
            imported.problems.push_back(to_diagnostic(copy.error(), path));
            continue;
        }
        imported.uris.push_back(concat(folder, to_nfc(copy->substr(place->size() + 1))));
        for (const std::string& member : importer.group_of(path))
            brought.insert(join_path(folder_of(path), member));
    }
    return imported;
}

} // namespace

void import_files(Workspace& workspace, std::vector<std::string> paths, std::string folder,
                  std::function<void(const Imported&)> then) {
    workspace.in_background([&workspace, &project = workspace.project(),
                             &is_closing = workspace.is_closing(), from = std::move(paths),
                             to = std::move(folder), done = std::move(then)] {
        return [&workspace, done, imported = import_all(project, from, to, is_closing)] {
            workspace.refresh();
            done(imported);
        };
    });
}

} // namespace galley::editor
