// Copies a folder of share/galley/templates, with its @placeholders@ filled in.

#include "cli/command.h"
#include "cli/printing.h"
#include "cook/extensions/plugin_folder.h"
#include "cook/project/rule.h"
#include "cook/project/skips.h"
#include "os/folder.h"
#include "os/path.h"
#include "os/shell_word.h"
#include "os/system.h"

#include <galley/core/text.h>
#include <galley_internal/core/file.h>

#include <algorithm>
#include <map>

namespace galley {
namespace {

constexpr std::string_view lower_case = "abcdefghijklmnopqrstuvwxyz";

/// Texts by their placeholders, or by their paths below the new folder.
using Texts = std::map<std::string, std::string>;

/// What is to be made.
struct Request {
    std::string folder;
    Texts values;
    std::string last_step; ///< for the user, once it is built
};

Error refusal(std::string message) {
    return {ErrorCode::invalid, std::move(message)};
}

bool is_name_character(char character) {
    return lower_case.find(character) != lower_case.npos || character == '_' ||
           (character >= '0' && character <= '9');
}

bool is_name(std::string_view text) {
    return text.find_first_of(lower_case) == 0 && std::ranges::all_of(text, is_name_character);
}

/// `TideTable` of `tide_table`.
std::string camel_case(std::string_view name) {
    std::string result;
    bool starts_word = true;
    for (const char character : name) {
        const std::size_t letter = lower_case.find(character);
        if (character != '_')
            result +=
                starts_word && letter != name.npos ? static_cast<char>('A' + letter) : character;
        starts_word = character == '_';
    }
    return result;
}

/// A name for the game's target and program. Those that CMake or Galley has taken get a prefix.
std::string target_name(std::string_view folder_name) {
    constexpr std::string_view taken[] = {
        "all",     "clean",          "depend",     "edit_cache",    "help", "install",
        "package", "package_source", "preinstall", "rebuild_cache", "test", "content"};
    std::string name = ascii_lower(folder_name);
    std::ranges::replace_if(name, [](char each) { return !is_name_character(each); }, '_');
    const bool is_free = std::ranges::count(taken, name) == 0 && !name.starts_with("galley");
    return is_name(name) && is_free ? name : concat("game_", name);
}

Result<Request> project_request(std::string folder) {
    if (folder.empty()) folder = ".";
    GALLEY_LET(const std::string here, real_path("."));
    const std::string name = target_name(name_of_file(normal_path(join_path(here, folder))));
    return Request{folder, {{"@name@", name}}, shell_word(join_path(folder, "build/" + name))};
}

Result<Request> plugin_request(const Project& project, const std::string& name,
                               const std::string& wanted_extension) {
    const Toolset& toolset = *project.toolset;
    if (!is_name(name)) {
        return refusal(concat("a plugin's name has a-z, 0-9 and _, and starts with a letter; not '",
                              name, '\''));
    }
    if (toolset.handler_named(name) != nullptr || toolset.section_type(name) != nullptr ||
        is_general_key(name)) {
        return refusal(concat("a processor or a setting is called '", name, "' already"));
    }
    GALLEY_LET(const std::string extension, as_extension(wanted_extension));
    if (!std::ranges::all_of(extension, is_name_character))
        return refusal(concat("give an extension of a-z, 0-9 and _, not '", extension, '\''));
    if (const Handler* rival = toolset.handler_for(extension)) {
        return refusal(concat('.', extension, " files go to the processor '", rival->name,
                              "' already; name others with --extension"));
    }
    if (const Skip skip = skip_for_file(concat("a.", extension), extension);
        skip != Skip::none && !yields_to_claim(skip)) {
        return refusal(concat('.', extension, " files are skipped (", describe_skip(skip),
                              "); name others with --extension"));
    }
    GALLEY_LET(const std::string here, real_path("."));
    const std::string folder = concat(project.root, '/', plugins_folder_name, '/', name);
    const bool is_inside = path_below(project.root, here).has_value();
    return Request{relative_path(here, folder),
                   {{"@name@", name}, {"@Name@", camel_case(name)}, {"@extension@", extension}},
                   concat("galley ", is_inside ? "" : concat("-C ", shell_word(project.root), ' '),
                          "cook    # which then takes .", extension, " files")};
}

std::string filled(std::string text, const Texts& values) {
    for (const auto& [placeholder, value] : values) {
        for (std::size_t at = 0; (at = text.find(placeholder, at)) != text.npos; at += value.size())
            text.replace(at, placeholder.size(), value);
    }
    return text;
}

/// A template's `gitignore` lacks its dot, or it would hold for the template itself.
Result<void> read_template(const std::string& folder, const std::string& below, Texts& files) {
    for (const std::string& path : paths_in(folder)) {
        const std::string_view name = name_of_file(path);
        const std::string own = join_path(below, name == "gitignore" ? ".gitignore" : name);
        GALLEY_LET(const FileStatus status, file_status(path));
        if (status.kind == FileKind::folder) {
            GALLEY_TRY(read_template(path, own, files));
        } else {
            GALLEY_LET(const Buffer content, read_file(path));
            files.emplace(own, text_of(content));
        }
    }
    if (!files.empty()) return {};
    return Error{ErrorCode::io, concat("the template ", folder, " is missing")};
}

/// Hidden entries may be there, as in a fresh clone, but none is overwritten.
Result<void> check_is_free(const std::string& folder, const Texts& files) {
    const Result<FileStatus> status = file_status(folder);
    if (status && status->kind != FileKind::folder) return refusal(concat(folder, " is a file"));
    for (const std::string& path : paths_in(folder)) {
        const std::string name(name_of_file(path));
        if (!name.starts_with('.') || files.contains(name))
            return refusal(concat(folder, " is not empty: it has ", name));
    }
    return {};
}

Result<void> write_files(const Request& request, const Texts& files) {
    for (const auto& [name, text] : files) {
        const std::string path = join_path(request.folder, name);
        GALLEY_TRY(create_folders(std::string(folder_of(path))));
        GALLEY_TRY(replace_file(path, bytes_of(filled(text, request.values))));
    }
    return {};
}

void print_result(const Request& request, const Texts& files, const std::string& prefix,
                  bool json) {
    const std::string build = shell_word(join_path(request.folder, "build"));
    const std::string steps[] = {concat("cmake -S ", shell_word(request.folder), " -B ", build,
                                        " -DGalley_ROOT=", shell_word(prefix)),
                                 concat("cmake --build ", build, " --parallel 4"),
                                 request.last_step};
    if (json) {
        DataNode names = DataNode::array();
        for (const auto& [name, text] : files) names.push_back(name);
        return print_json(
            DataNode::object({{"folder", request.folder},
                              {"files", std::move(names)},
                              {"next", DataNode::array({steps[0], steps[1], steps[2]})}}));
    }
    print_line(concat("wrote ", counted(files.size(), "file"), " into ", request.folder));
    print_line("next:");
    for (const std::string& step : steps) print_line(concat("  ", step));
}

class NewCommand final : public Command {
public:
    void declare(Syntax& syntax) override {
        syntax.command("new", "Start a game, or a plugin of this project, that builds as it is",
                       "  galley new project my_game\n"
                       "  galley new plugin dialogue --extension dlg");
        syntax.choice("KIND", kind_, {"project", "plugin"}, "project or plugin");
        syntax.argument("NAME", name_, "A project's new folder, or a plugin's name");
        syntax.option("--extension", "EXT", extension_,
                      "Of the files that a plugin takes; its name by default");
    }

    [[nodiscard]] bool needs_project() const override { return kind_ == "plugin"; }

    Result<ExitStatus> run(Invocation& invocation) override {
        if (name_.empty()) return refusal("NAME is empty");
        if (extension_ && !needs_project()) return refusal("--extension is for a plugin");
        GALLEY_LET(Request request,
                   needs_project()
                       ? plugin_request(*invocation.project, name_, extension_.value_or(name_))
                       : project_request(normal_path(join_path(invocation.folder, name_))));
        const std::string_view version = galley_version();
        request.values.emplace("@version@", version.substr(0, version.rfind('.')));

        GALLEY_LET(const std::string program, program_path());
        const std::string prefix(folder_of(folder_of(program)));
        Texts files;
        GALLEY_TRY(read_template(concat(prefix, "/share/galley/templates/", kind_), "", files));
        GALLEY_TRY(check_is_free(request.folder, files));
        GALLEY_TRY(write_files(request, files));
        print_result(request, files, prefix, invocation.json);
        return ExitStatus::done;
    }

private:
    std::string kind_;
    std::string name_;
    std::optional<std::string> extension_;
};

} // namespace

std::unique_ptr<Command> new_command() {
    return std::make_unique<NewCommand>();
}

} // namespace galley
