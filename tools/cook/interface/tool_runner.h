#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>

#include <string>
#include <vector>

namespace galley {

/// One run of an external program that turns one file into another. No shell is involved.
struct ToolCall {
    std::string program; ///< a name without folder, which is looked up in `PATH`

    /// One that equals `input_name` or `output_name` is replaced by that file's path.
    std::vector<std::string> arguments;

    std::string input_name;  ///< a file name without folder; programs go by its extension
    std::string output_name; ///< the same
    Bytes input;
};

/// One run of a program that a project names, on a source where it lies. No shell is involved.
struct CommandCall {
    std::string program; ///< a name to look up in `PATH`, or a path from the project's folder
    std::vector<std::string> arguments; ///< with `{input}`, `{output}` and `{depfile}` in them
    std::vector<std::string> scripts;   ///< other files that decide what it does, by such paths
    std::vector<std::string> variables; ///< the names of all that it gets of the environment
    std::string output_name;            ///< a file name without folder
};

/// The way to external programs.
class ToolRunner {
public:
    virtual ~ToolRunner() = default;

    /// The file that the program wrote, which may depend on nothing but `call` and the program.
    /// The error is `not_found` if the program is not installed. For any number of threads.
    [[nodiscard]] virtual Result<Buffer> run_tool(const ToolCall& call) = 0;
};

} // namespace galley
