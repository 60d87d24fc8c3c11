// The programs that processors run. One is known by the hash of its file and of its own library,
// so a cook learns whether it has changed without starting it.
//
// What else a project's command takes from outside the mounts counts as a tool too. So a name is
//
//   toktx           a program in `PATH`
//   ./tools/a.py    with a slash, a file: absolute, or from the project's folder
//   $LANG           the value of an environment variable

#pragma once

#include "cook/interface/step_store.h"
#include "os/disk.h"

#include <map>
#include <mutex>

namespace galley {

/// Finds each program once, when it is first asked for. For any number of threads.
class ExternalTools final : public ToolRunner {
public:
    /// A run that takes longer than `seconds` is ended. `root` is the project's folder.
    explicit ExternalTools(double seconds, std::string root = {})
        : seconds_(seconds), root_(std::move(root)) {}

    /// What `name` means to this process, by its environment alone.
    [[nodiscard]] static std::string place_of(std::string_view name);

    /// The error is `not_found` if the program is not installed.
    [[nodiscard]] Result<Digest> hash_of(const std::string& program);

    /// Where a program or a file is, once `hash_of` has found it.
    [[nodiscard]] std::string path_of(const std::string& name);

    /// Whether it is still as `hash_of` found it, or still absent.
    [[nodiscard]] bool is_unchanged(const std::string& name);

    Result<Buffer> run_tool(const ToolCall& call) override;

    /// The same, but taken from `store` if this program has had this call before.
    [[nodiscard]] Result<Buffer> run_once(const ToolCall& call, StepStore& store);

    /// The names of the programs that have been asked for, sorted.
    [[nodiscard]] std::vector<std::string> names() const;

    /// Finds each of those again, and gives the ones that have changed. Unless it is `thorough`, it
    /// reads only those with another path or stamp, and so misses a change in a library.
    [[nodiscard]] std::vector<std::string> look_again(bool thorough);

private:
    struct Program {
        std::string path;
        FileStamp stamp;
        Digest hash;
    };

    [[nodiscard]] Result<Program> locate(const std::string& name) const;
    [[nodiscard]] std::string file_for(const std::string& name) const;
    [[nodiscard]] Result<Program> program_named(const std::string& name);
    [[nodiscard]] Result<Buffer> run_in(const std::string& folder, const Program& program,
                                        const ToolCall& call) const;

    double seconds_;
    std::string root_;
    mutable std::mutex mutex_;
    std::map<std::string, Result<Program>> programs_;
};

} // namespace galley
