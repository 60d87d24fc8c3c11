// The programs that processors run. One is known by the hash of its file and of its own library,
// so a cook learns whether it has changed without starting it.

#pragma once

#include "cook/interface/step_store.h"
#include "os/disk.h"

#include <map>
#include <mutex>

namespace galley {

/// Finds each program once, when it is first asked for. For any number of threads.
class ExternalTools final : public ToolRunner {
public:
    /// A run that takes longer than `seconds` is ended.
    explicit ExternalTools(double seconds) : seconds_(seconds) {}

    /// The error is `not_found` if the program is not installed.
    [[nodiscard]] Result<Digest> hash_of(const std::string& program);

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

    [[nodiscard]] static Result<Program> locate(const std::string& name);
    [[nodiscard]] Result<Program> program_named(const std::string& name);
    [[nodiscard]] Result<Buffer> run_in(const std::string& folder, const Program& program,
                                        const ToolCall& call) const;

    double seconds_;
    mutable std::mutex mutex_;
    std::map<std::string, Result<Program>> programs_;
};

} // namespace galley
