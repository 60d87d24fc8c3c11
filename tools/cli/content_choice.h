#pragma once

#include "cli/command.h"
#include "cook/queries/cooked_content.h"

namespace galley {

/// What a command reads: the cooked tree of `--target` and `--variant`, or the folder of `--from`.
class ContentChoice {
public:
    void declare(Syntax& syntax);

    /// If not, the command needs a project.
    [[nodiscard]] bool is_folder() const { return folder_.has_value(); }

    /// As it was given. Needs `is_folder()`.
    [[nodiscard]] const std::string& folder() const { return *folder_; }

    /// A folder is read without a project too. If there is one, this loads it into `invocation`, so
    /// that assets can be named by their paths.
    [[nodiscard]] Result<CookedContent> open(Invocation& invocation) const;

private:
    std::optional<std::string> folder_;
};

} // namespace galley
