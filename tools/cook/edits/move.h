// Moving a source without breaking what refers to it. All is worked out first, with nothing
// changed; then it is done, or undone.

#pragma once

#include "cook/project/project.h"

namespace galley {

struct MoveRequest {
    /// Each is a source's URI or an absolute path, of a file or a folder. If `to` is a folder that
    /// exists or ends in `/`, `from` goes into it. A folder that was renamed already may end in
    /// `/.`, which rules that out.
    std::string from;
    std::string to;

    bool force = false; ///< whether a reference that will break is a warning and not an error
};

/// A text file with its references mended.
struct Rewrite {
    struct Change {
        Position position;
        std::string before;
        std::string after;
    };

    std::string path; ///< absolute; where it lies after the move
    std::vector<Change> changes;
    Buffer before;
    Buffer after;
};

/// All that one `galley mv` would do.
struct Move {
    struct Pair {
        std::string from;
        std::string to;
    };

    Pair uris;
    bool already_moved = false; ///< then at most a sidecar that was left behind is renamed
    std::vector<Pair> renames;  ///< absolute paths
    std::vector<Rewrite> rewrites;
    std::vector<Pair> addresses; ///< those that change; a game's code may hold the old ones

    /// Errors forbid the move: a collision, or a reference that cannot be rewritten. Files are
    /// named as they lie now.
    std::vector<Diagnostic> diagnostics;
    bool collides = false; ///< whether one of the errors is a collision, which no force overcomes

    /// Absolute paths that must be files after the renames. A symbolic link can spoil that.
    std::vector<std::string> expected_files;

    [[nodiscard]] bool has_errors() const;
};

/// Changes nothing. An error if the request makes no sense or would overwrite something.
[[nodiscard]] Result<Move> plan_move(const Project& project, const MoveRequest& request,
                                     JobSystem& jobs);

/// Does all of `move`, or after an error none of it. Renames come first, so if the process is
/// killed, the same request again mends the rest.
Result<void> apply_move(const Move& move);

} // namespace galley
