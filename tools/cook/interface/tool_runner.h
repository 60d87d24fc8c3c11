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

/// The way to external programs.
class ToolRunner {
public:
    virtual ~ToolRunner() = default;

    /// The file that the program wrote, which may depend on nothing but `call` and the program.
    /// The error is `not_found` if the program is not installed. For any number of threads.
    [[nodiscard]] virtual Result<Buffer> run_tool(const ToolCall& call) = 0;
};

} // namespace galley
