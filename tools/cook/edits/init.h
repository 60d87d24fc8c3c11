#pragma once

#include "cook/project/skips.h"
#include "cook/project/toolset.h"

namespace galley {

struct InitOptions {
    bool two_d = false; ///< whether every image is a sprite unless a setting says otherwise
};

/// What `init_project` has found and decided. Paths are relative to the project.
struct InitReport {
    /// A file that would have had the address of `rival`.
    struct Yielded {
        std::string file;
        std::string address;
        std::string rival;
    };
    struct SkippedFolder {
        std::string folder;
        Skip reason = Skip::none;
    };

    std::size_t assets = 0;
    std::vector<std::string> raw_extensions; ///< those that the raw rule names
    std::vector<std::string> raw_files;      ///< another program's, with an extension of ours
    std::vector<Yielded> yielded;
    std::vector<SkippedFolder> skipped_folders; ///< without hidden ones and Galley's own
    std::vector<std::string> ignore_entries;    ///< the lines added to `.gitignore`
    std::vector<Diagnostic> warnings;           ///< what is left for a person to mend
};

/// Writes a project file for the art in the folder `root`, and adds Galley's output to the
/// `.gitignore` there. An error, with nothing changed, if the folder has a project file.
[[nodiscard]] Result<InitReport> init_project(const std::string& root, const Toolset& toolset,
                                              const InitOptions& options, JobSystem& jobs);

} // namespace galley
