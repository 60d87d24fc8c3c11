#include "cook/extensions/loading.h"

#include "cook/extensions/plugin_folder.h"
#include "cook/extensions/type_schema.h"
#include "cook/interface/notes.h"
#include "cook/project/source_size.h"
#include "cook/project/values.h"
#include "os/path.h"
#include "os/shared_library.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>
#include <set>

namespace galley {
namespace {

/// A path that the project file names, and where.
struct Named {
    std::string path;
    Position position = {};
};

Result<std::vector<Named>> paths_under(const DataNode& document, std::string_view key,
                                       const std::string& root) {
    std::vector<Named> paths;
    if (const DataNode::Member* member = document.find_member(key)) {
        GALLEY_LET(const auto items, strings_of(*member));
        for (const DataNode& item : items) {
            GALLEY_LET(std::string path, path_from(root, item, key));
            paths.push_back({std::move(path), item.position()});
        }
    }
    return paths;
}

std::vector<std::string> plugin_files_of(const Project& project) {
    return plugin_files(join_path(project.root, plugins_folder_name));
}

Probe probe_for(const Project& project) {
    const std::string& worker = project.toolset->worker_program;
    return {worker.empty() ? installed_worker_program() : worker, project.state_folder(),
            project.limits.action_seconds};
}

/// `harbor` of `bin/libharbor.so`.
std::string stem_of(std::string_view path) {
    std::string_view name = name_of_file(path);
    if (name.starts_with("lib") && name.find('.') != name.npos) name.remove_prefix(3);
    return std::string(name.substr(0, name.find('.')));
}

/// Lines after the cause's first, such as what a library printed as it crashed, become notes.
Diagnostic failure_to_load(std::string_view what, const Error& cause, std::string file,
                           Position position) {
    Diagnostic warning = with_notes(concat(what, " could not be loaded: ", cause.message));
    warning.severity = Severity::warning;
    warning.file = std::move(file);
    warning.position = position;
    return warning;
}

bool have_same_content(const std::string& one, const std::string& other) {
    if (one == other) return true;
    const Result<Buffer> content = read_file(one), other_content = read_file(other);
    return content && other_content && *content == *other_content;
}

/// The library that `path` means: with this system's suffix if it has none, and with or without
/// `lib`. Each file that is tried goes into `tried`. The error names it from `root` on.
Result<std::string> find_library(const std::string& path, std::string_view root,
                                 std::vector<StampedFile>& tried) {
    std::vector<std::string> candidates = {path};
    if (!path.ends_with(library_suffix)) {
        candidates = {concat(path, library_suffix),
                      join_path(folder_of(path), concat("lib", name_of_file(path), library_suffix)),
                      path};
    }
    for (const std::string& candidate : candidates) {
        if (tried.emplace_back(StampedFile::settled(candidate)).existed())
            return real_path(candidate);
    }
    return Error{ErrorCode::not_found,
                 concat("there is no ", path_below(root, candidates[0]).value_or(candidates[0]))};
}

class Loader {
public:
    Loader(Project& project, Extensions& extensions)
        : project_(project), extensions_(extensions), probe_(probe_for(project)) {}

    void add_module(const Named& module);
    void add_plugin(const std::string& file);
    void add_schema(const Named& schema);

private:
    [[nodiscard]] Result<std::string> locate(const std::string& path) {
        return find_library(path, project_.root, extensions_.files);
    }
    [[nodiscard]] Result<void> add_library(AddOn add_on, const std::string& file);
    [[nodiscard]] Result<void> check_links(const Library& library, const AddOn& earlier) const;
    [[nodiscard]] Result<void> add_types(const std::string& path);
    [[nodiscard]] std::string shown(const std::string& path) const;

    Project& project_;
    Extensions& extensions_;
    Probe probe_;
    std::set<std::string> modules_; ///< by their real paths
};

std::string Loader::shown(const std::string& path) const {
    return std::string(path_below(project_.root, path).value_or(path));
}

/// A process finds what a library links by name, so two add-ons in one worker would both get the
/// file of whichever ran first.
Result<void> Loader::check_links(const Library& library, const AddOn& earlier) const {
    for (const StampedFile& ours : library.files) {
        for (const StampedFile& theirs : earlier.library.files) {
            const bool is_linked =
                ours.path != library.path() || theirs.path != earlier.library.path();
            if (!is_linked || name_of_file(ours.path) != name_of_file(theirs.path) ||
                have_same_content(ours.path, theirs.path)) {
                continue;
            }
            return Error{ErrorCode::invalid,
                         concat("it needs ", shown(ours.path), ", and ", earlier.title(),
                                " needs another library of that name, ", shown(theirs.path),
                                "\nuse one version for both, or link one statically")};
        }
    }
    return {};
}

/// The modules that it links come first, since it may build on their types.
Result<void> Loader::add_library(AddOn add_on, const std::string& file) {
    GALLEY_LET(add_on.library, probe_.look_into(file));
    extensions_.news.merge(probe_.news);
    const Library& library = add_on.library;
    extensions_.files.insert(extensions_.files.end(), library.files.begin(), library.files.end());
    for (const AddOn* earlier : extensions_.add_ons()) GALLEY_TRY(check_links(library, *earlier));
    for (const std::string& module : library.modules) add_module({module});
    return extensions_.add(std::move(add_on));
}

void Loader::add_module(const Named& module) {
    const AddOn add_on = {stem_of(module.path)};
    const std::string what = add_on.title();
    const std::string named_in(module.position.line != 0 ? project_file_name : "");
    const Result<std::string> file = locate(module.path);
    if (!modules_.insert(file ? *file : module.path).second) return;
    if (!file) {
        return extensions_.add_absent(
            add_on,
            {Severity::warning,
             named_in,
             module.position,
             concat(what, " is not built yet: ", file.error().message),
             {"until it is, a type that is unknown is only a warning, and nothing can be packed"}},
            true);
    }
    if (const Result<void> added = add_library(add_on, *file); !added) {
        extensions_.add_absent(add_on,
                               failure_to_load(what, added.error(), named_in, module.position));
    }
}

void Loader::add_plugin(const std::string& file) {
    extensions_.files.push_back(StampedFile::settled(file));
    const Result<Plugin> plugin = read_plugin(file);
    if (!plugin) {
        AddOn unread = {std::string(name_of_file(folder_of(file))), {}, std::vector<std::string>()};
        return extensions_.add_absent(std::move(unread),
                                      to_diagnostic(plugin.error(), shown(file)));
    }
    if (!plugin->enabled) return;
    const AddOn add_on = {plugin->name, {}, plugin->extensions};
    const Result<std::string> library = locate(plugin->library);
    const Result<void> added = library ? add_library(add_on, *library) : library.error();
    if (added) return;
    extensions_.add_absent(add_on, failure_to_load(add_on.title(), added.error(), shown(file),
                                                   plugin->library_position));
}

Result<void> Loader::add_types(const std::string& path) {
    if (stamp_of(path).size > project_.limits.source_size)
        return source_too_large("this file", project_.limits);
    GALLEY_LET(const Buffer text, read_file(path));
    AddOn add_on = {stem_of(path)};
    GALLEY_LET(add_on.library.manifest.schema, parse_schema(text));
    return extensions_.add(std::move(add_on));
}

void Loader::add_schema(const Named& schema) {
    if (!extensions_.files.emplace_back(StampedFile::settled(schema.path)).existed()) {
        project_.warnings.push_back({Severity::error, std::string(project_file_name),
                                     schema.position, concat("there is no ", shown(schema.path))});
    } else if (const Result<void> added = add_types(schema.path); !added) {
        Diagnostic mistake = to_diagnostic(added.error(), shown(schema.path));
        if (added.error().code == ErrorCode::not_found && extensions_.awaits_types())
            mistake.severity = Severity::warning;
        project_.warnings.push_back(std::move(mistake));
    }
}

Result<Library> user_library(const Plugin& plugin, const Project& project) {
    std::vector<StampedFile> tried;
    GALLEY_LET(const std::string file, find_library(plugin.library, project.root, tried));
    GALLEY_LET(Library library, probe_for(project).look_into(file));
    const Manifest& manifest = library.manifest;
    TypeStore store;
    GALLEY_LET(const SchemaTypes types,
               read_schema(manifest.schema, project.toolset->types, store));
    if (manifest.processors.empty() && manifest.payload_types.empty() && types.registered.empty())
        return library;
    return Error{ErrorCode::invalid, "it adds a processor or a type, so it belongs in the project"};
}

} // namespace

Result<void> load_extensions(const DataNode& document, Project& project) {
    GALLEY_LET(std::vector<Named> modules, paths_under(document, "modules", project.root));
    GALLEY_LET(const std::vector<Named> schemas, paths_under(document, "types", project.root));
    for (const std::string& path : project.toolset->modules) modules.push_back({path});
    const std::vector<std::string> plugins = plugin_files_of(project);
    if (modules.empty() && plugins.empty() && schemas.empty()) return {};

    auto extensions = std::make_shared<Extensions>(*project.toolset);
    Loader loader(project, *extensions);
    for (const Named& module : modules) loader.add_module(module);
    for (const std::string& file : plugins) loader.add_plugin(file);
    for (const Named& schema : schemas) loader.add_schema(schema);
    project.toolset = &extensions->toolset();
    project.extensions = std::move(extensions);
    return {};
}

Result<void> keep_library_answers(const Project& project) {
    if (!project.extensions) return {};
    for (const auto& [file, answer] : project.extensions->news) {
        GALLEY_TRY(create_folders(std::string(folder_of(file))));
        GALLEY_TRY(overwrite_file(file, answer)); // it has a checksum
    }
    return {};
}

bool extensions_have_changed(const Project& project) {
    std::span<const StampedFile> files;
    if (project.extensions) files = project.extensions->files;
    const auto is_known = [&](const std::string& path) {
        return std::ranges::count(files, path, &StampedFile::path) != 0;
    };
    return !std::ranges::all_of(files, &StampedFile::is_current) ||
           !std::ranges::all_of(plugin_files_of(project), is_known);
}

std::uint64_t look_at_extensions(const Project& project) {
    Buffer facts;
    ByteWriter out(facts);
    for (const std::string& path : plugin_files_of(project)) out.value(stamp_of(path));
    if (project.extensions) {
        for (const StampedFile& file : project.extensions->files) out.value(stamp_of(file.path));
    }
    return checksum(facts);
}

std::vector<Library> user_plugins(const Project& project, std::vector<Diagnostic>& warnings) {
    std::vector<Library> libraries;
    for (const std::string& file : plugin_files(user_plugins_folder())) {
        const Result<Plugin> plugin = read_plugin(file);
        if (plugin && !plugin->enabled) continue;
        Result<Library> library = plugin ? user_library(*plugin, project) : plugin.error();
        if (library) {
            libraries.push_back(*std::move(library));
        } else {
            const Position place = plugin ? plugin->library_position : plugin.error().position;
            warnings.push_back(failure_to_load("this plugin", library.error(), file, place));
        }
    }
    return libraries;
}

} // namespace galley
