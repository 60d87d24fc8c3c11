#include "incremental/workspace.h"

#include "os/path.h"
#include "processors/hosted/hosted.h"
#include "support/results.h"

#include <galley/core/text.h>

#include <algorithm>
#include <filesystem>

namespace galley {
namespace {

constexpr std::size_t fewest_files = 34;
constexpr std::size_t most_files = 52;
constexpr std::size_t longest_history = 30;

constexpr std::string_view general_settings[] = {"ignore = true",
                                                 "keep_extension = true",
                                                 R"(labels = ["red"])",
                                                 R"(labels = ["blue"])",
                                                 R"(depends = ["game:/b/*.bed"])",
                                                 R"(depends = ["*.png"])",
                                                 R"(labels = ["green"])",
                                                 R"(processor = "raw")"};

std::string sidecar_of(std::string_view file) {
    return concat(file, sidecar_suffix);
}

} // namespace

Workspace::Workspace(Dice& dice) : dice_(dice) {
    make_content();
    make_tools();
    save(std::string(project_file_name), "");
    for (const SourceKind& kind : source_kinds()) {
        const std::string file = random_path(dice_, kind);
        save(file, kind.write({dice_, files_, file}));
    }
    while (files_.size() < fewest_files) create();
}

std::string Workspace::change() {
    struct Change {
        std::size_t weight;
        std::string (Workspace::*make)();
    };
    static constexpr Change changes[] = {
        {30, &Workspace::edit},           {8, &Workspace::create},
        {3, &Workspace::touch},           {6, &Workspace::copy_file},
        {1, &Workspace::copy_folder},     {8, &Workspace::move_file},
        {3, &Workspace::swap_files},      {6, &Workspace::delete_file},
        {10, &Workspace::revert_file},    {4, &Workspace::revert_all},
        {12, &Workspace::change_sidecar}, {6, &Workspace::change_rules},
        {3, &Workspace::rebuild_tools},   {2, &Workspace::make_cycle},
        {8, &Workspace::toggle_include},  {8, &Workspace::vary_setting}};

    history_.push_back(files_);
    if (history_.size() > longest_history) history_.pop_front();
    if (files_.size() < fewest_files) return create();
    if (files_.size() > most_files && dice_.percent(50)) return delete_file();
    return (this->*dice_.weighted(changes).make)();
}

std::string Workspace::mend(const std::string& file) {
    if (file == project_file_name) return change_rules();
    if (!files_.contains(file)) return "nothing to mend";
    const SourceKind* kind = kind_of(file);
    if (kind == nullptr || (files_.size() > fewest_files && dice_.percent(30))) return erase(file);
    files_.erase(file);
    return save(file, kind->write({dice_, files_, file}));
}

std::string Workspace::revert_to_bookmark() {
    if (!bookmark_) return "there is no bookmark";
    check_out(*bookmark_);
    return "go back to the bookmark";
}

Project Workspace::load() const {
    return must(parse_project(bytes_of(read(project_file_name)), path(), toolset_));
}

std::string Workspace::random_source() {
    for (;;) {
        if (const std::string& file = dice_.pick(files_).first; kind_of(file) != nullptr)
            return file;
    }
}

std::string Workspace::create() {
    const SourceKind& kind = dice_.weighted(source_kinds());
    const std::string file = random_path(dice_, kind);
    return save(file, kind.write({dice_, files_, file}));
}

std::string Workspace::edit() {
    const std::string file = random_source();
    return save(file, kind_of(file)->write({dice_, files_, file}));
}

/// Random edits make few cycles, and hardly any long one.
std::string Workspace::make_cycle() {
    std::vector<std::string> members;
    for (const auto& [file, content] : files_) {
        if (file.ends_with("bed") && dice_.percent(30)) members.push_back(file);
    }
    std::string story = "make a cycle of";
    for (std::size_t i = 0; i < members.size(); ++i) {
        const std::string& next = members[(i + 1) % members.size()];
        save(members[i], concat(files_[members[i]], "require game:/", next, '\n'));
        story += ' ' + members[i];
    }
    return story;
}

std::string Workspace::toggle_include() {
    const SourceKind& kind = *kind_of("any.inc");
    const std::string file = random_path(dice_, kind);
    return files_.contains(file) ? erase(file) : save(file, kind.write({dice_, files_, file}));
}

std::string Workspace::touch() {
    for (const auto& [file, content] : files_) {
        write(file, content);
        touched_.push_back(path(file));
    }
    return "touch every file";
}

std::string Workspace::copy_file() {
    const std::string file = random_source();
    return save(random_path(dice_, *kind_of(file)), files_[file]);
}

std::string Workspace::copy_folder() {
    const std::string from(folder_of(random_source()));
    const std::string_view to = random_folder(dice_);
    for (const auto& [file, content] : Files(files_)) {
        if (folder_of(file) == from && file != project_file_name)
            save(concat(to, name_of_file(file)), content);
    }
    return concat("copy the files in '", from, "' to '", to, '\'');
}

std::string Workspace::move_file() {
    const std::string from = random_source();
    const std::string to = random_path(dice_, *kind_of(from));
    rename(from, to);
    if (files_.contains(sidecar_of(from)) && dice_.percent(80))
        rename(sidecar_of(from), sidecar_of(to));
    return concat("move ", from, " to ", to);
}

std::string Workspace::swap_files() {
    const std::string one = random_source();
    const std::string other = random_path(dice_, *kind_of(one));
    if (one == other || !files_.contains(other)) return edit();
    rename(one, "aside");
    rename(other, one);
    rename("aside", other);
    return concat("swap ", one, " and ", other);
}

std::string Workspace::delete_file() {
    const std::string file = random_source();
    if (dice_.percent(80)) erase(sidecar_of(file));
    return erase(file);
}

std::string Workspace::revert_file() {
    const Files& past = dice_.pick(history_);
    std::vector<Files::value_type> differing;
    std::ranges::set_difference(past, files_, std::back_inserter(differing));
    if (differing.empty()) return edit();
    const auto& [file, content] = dice_.pick(differing);
    return save(file, content);
}

std::string Workspace::revert_all() {
    const std::size_t age = 1 + dice_.below(history_.size());
    check_out(history_[history_.size() - age]);
    return concat("go back by ", counted(age - 1, "change"));
}

std::string Workspace::random_setting(const std::string& file) {
    const std::vector<std::string_view>& own = kind_of(file)->settings;
    const std::string_view target = dice_.percent(15) ? "target.mobile." : "";
    const bool is_general = own.empty() || dice_.percent(40);
    return concat(target, is_general ? dice_.pick(general_settings) : dice_.pick(own), '\n');
}

std::string Workspace::change_sidecar() {
    const std::string file = random_source();
    const std::string sidecar = sidecar_of(file);
    if (files_.contains(sidecar) && dice_.percent(60)) return erase(sidecar);
    if (dice_.percent(5)) return save(sidecar, "no_such_key = 1\n");
    if (dice_.percent(75)) return save(sidecar, random_setting(file));
    const std::string_view address = dice_.one_of({"Flagship", "far/away", "p", "a/q"});
    return save(sidecar, concat("address = \"assets:/Game/", address, "\"\n"));
}

/// Gives a key of a sidecar another value, which is the smallest change that there can be.
std::string Workspace::vary_setting() {
    const auto key_of = [](std::string_view line) { return line.substr(0, line.find('=')); };
    std::vector<Files::value_type> choices;
    for (const auto& [file, content] : files_) {
        const auto sidecar = files_.find(sidecar_of(file));
        if (sidecar == files_.end()) continue;
        std::vector<std::string_view> lines = kind_of(file)->settings;
        std::ranges::copy(general_settings, std::back_inserter(lines));
        for (const std::string_view line : lines) {
            if (key_of(line) == key_of(sidecar->second) && !sidecar->second.starts_with(line))
                choices.emplace_back(sidecar->first, concat(line, '\n'));
        }
    }
    if (choices.empty()) return change_sidecar();
    const auto& [sidecar, content] = dice_.pick(choices);
    return save(sidecar, content);
}

std::string Workspace::change_rules() {
    std::string text;
    if (dice_.percent(15)) {
        text = dice_.one_of({"limits.image_side = 4\n", "limits.source_size = 80\n",
                             "limits.entities = 7\n", "limits.memory = 1000\n",
                             "cache.max_size = 5000\n"});
    }
    for (std::size_t rules = dice_.below(3); rules > 0; --rules) {
        const std::string file = random_source();
        const std::string wide = concat("**/*.", extension_of(file));
        const std::string near = join_path(folder_of(file), "*");
        const std::string_view pattern = dice_.one_of({file, wide, near});
        text += concat("[[rule]]\nmatch = \"game:/", pattern, "\"\n", random_setting(file));
    }
    return save(std::string(project_file_name), text);
}

std::string Workspace::rebuild_tools() {
    switch (dice_.below(4)) {
    case 0: build_.version = static_cast<std::uint16_t>(1 + dice_.below(2)); break;
    case 1: build_.code_hash = dice_.one_of({"first", "second"}); break;
    case 2: build_.buoy_fields = static_cast<int>(dice_.below(4)); break;
    default: library_versions_[dice_.pick(toolset_.handlers).name] ^= 1U;
    }
    make_tools();
    return "rebuild the tools";
}

/// In one of the ways that editors, version control and archivers have.
std::string Workspace::save(const std::string& file, std::string content) {
    if (!exists(file) || dice_.percent(40)) {
        write(file, content);
    } else if (dice_.percent(50)) {
        write("saving", content);
        move("saving", file);
        touched_.push_back(path("saving"));
    } else {
        const auto time = std::filesystem::last_write_time(path(file));
        write(file, content);
        std::filesystem::last_write_time(path(file), time);
    }
    const std::string shown = printable(content.substr(0, 200));
    files_[file] = std::move(content);
    touched_.push_back(path(file));
    return concat("write ", file, ": ", shown);
}

std::string Workspace::erase(const std::string& file) {
    remove(file);
    touched_.push_back(path(file));
    files_.erase(file);
    return "delete " + file;
}

void Workspace::rename(const std::string& from, const std::string& to) {
    move(from, to);
    touched_.insert(touched_.end(), {path(from), path(to)});
    files_.insert_or_assign(to, std::move(files_.extract(from).mapped()));
}

void Workspace::check_out(const Files& past) {
    for (const auto& [file, content] : Files(files_)) {
        if (!past.contains(file)) erase(file);
    }
    for (const auto& [file, content] : past) {
        if (!files_.contains(file) || files_[file] != content) save(file, content);
    }
}

/// The real `engine:/`, and two scripts.
void Workspace::make_content() {
    std::filesystem::copy(installed_content_folder(), content_.path(),
                          std::filesystem::copy_options::recursive);
    content_.write("rope.bed", "text rope\nrefer knot.bed");
    content_.write("knot.bed", "settings");
}

void Workspace::make_tools() {
    ++builds_;
    toolset_ = testbed::make_toolset(build_);
    host_isolated_code(testbed::unobserved_handlers());
    toolset_.content_folder = content_.path();
    for (Handler& handler : toolset_.handlers) {
        handler.isolated = false; // the oracle cannot see into a worker
        handler.libraries += concat(" and version ", library_versions_[handler.name]);
    }
}

} // namespace galley
