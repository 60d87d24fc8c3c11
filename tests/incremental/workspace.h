#pragma once

#include "cook/project/project.h"
#include "incremental/source_kinds.h"
#include "support/scratch_folder.h"
#include "testbed/testbed.h"

#include <deque>

namespace galley {

/// A random project on the disk, its tools, and all that people do to them between cooks. Each
/// member that changes something says what, for the story of a failure.
class Workspace : public ScratchFolder {
public:
    explicit Workspace(Dice& dice);

    /// Changes a source, a setting or a tool.
    std::string change();

    /// Writes a file anew, or deletes it. Without this, errors would pile up until nothing cooks.
    std::string mend(const std::string& file);

    /// Notes the files as they are, and goes back to those.
    void bookmark() { bookmark_ = files_; }
    std::string revert_to_bookmark();

    /// Reads the project file. The result is good until the next change.
    [[nodiscard]] Project load() const;

    [[nodiscard]] const Files& files() const { return files_; }
    [[nodiscard]] const Toolset& toolset() const { return toolset_; }

    /// The paths that a watcher would have told of since the last call.
    [[nodiscard]] std::vector<std::string> take_touched() { return std::exchange(touched_, {}); }

    /// How often the toolset has been made.
    [[nodiscard]] std::size_t builds() const { return builds_; }

    /// A file that is no sidecar and not the project file.
    [[nodiscard]] std::string random_source();

private:
    std::string create();
    std::string edit();
    std::string make_cycle();
    std::string toggle_include();
    std::string touch();
    std::string copy_file();
    std::string copy_folder();
    std::string move_file();
    std::string swap_files();
    std::string delete_file();
    std::string revert_file();
    std::string revert_all();
    std::string change_sidecar();
    std::string vary_setting();
    std::string change_rules();
    std::string rebuild_tools();

    [[nodiscard]] std::string random_setting(const std::string& file);
    std::string save(const std::string& file, std::string content);
    std::string erase(const std::string& file);
    void rename(const std::string& from, const std::string& to);
    void check_out(const Files& past);
    void make_content();
    void make_tools();

    Dice& dice_;
    Files files_;
    std::deque<Files> history_; ///< what `files_` was before each of the last changes
    std::optional<Files> bookmark_;
    std::vector<std::string> touched_;
    std::size_t builds_ = 0;
    testbed::Build build_;
    std::map<std::string_view, std::size_t> library_versions_; ///< by processor
    ScratchFolder content_;
    Toolset toolset_;
};

} // namespace galley
