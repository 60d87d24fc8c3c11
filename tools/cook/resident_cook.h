// A cook that keeps its project in memory, for `galley serve`. It is told which files have changed,
// and each *turn* does what those changes call for and publishes the difference to the catalog.
// docs/engine.md says how.

#pragma once

#include "cook/cook.h"

#include <galley/runtime/content_source.h>

namespace galley {

/// What a turn has changed; a `ContentChange`, once it is in the game.
struct CookedChange {
    Buffer catalog; ///< a catalog file of the entries that are new or different; empty if none is
    std::vector<std::string> removed;

    /// Those that did not hold before, warnings included. Their addresses have no fragment.
    std::vector<AssetDiagnostic> diagnostics;

    [[nodiscard]] bool empty() const {
        return catalog.empty() && removed.empty() && diagnostics.empty();
    }
};

struct Turn {
    /// As in `CookOptions`. The other assets are left to the next turn without one.
    std::vector<std::string> selection = {};

    /// Whether a game has asked for the asset at an address, or for any of its fragments. Those
    /// assets and all that they need are cooked first, and published as one change.
    std::function<bool(std::string_view address)> is_wanted = {};

    /// Called for each change that is not empty. Its files are in the cooked tree by then, but the
    /// catalog there may not list them until the cook settles.
    std::function<void(CookedChange)> publish = {};

    /// Do and report all that `galley cook` would: look at every source, cooked file and external
    /// program, and try again what has failed. Otherwise the report has only what the turn touched.
    bool whole_report = false;
};

/// The mount of previews. Their addresses start with `assets:/Transient/`.
inline constexpr std::string_view transient_mount = "transient";

struct PreviewRequest {
    /// Its URI, such as `transient:/panel/wood`. It is the address too, as if it kept an extension.
    std::string name;

    /// The URI of the file that it is a version of. That gives it its processor and its settings,
    /// and is where its relative paths start. With `content`, the file need not exist.
    std::string source;

    std::optional<Buffer> content = {}; ///< in place of the file's
    std::string settings = {};          ///< as in a sidecar; they win over the file's
};

/// Assets that are only in memory.
struct Preview {
    std::string address;

    /// A catalog file of the preview's outputs, and of the roles and built-in assets that it needs
    /// and the tree lacks. It has no entries if the preview failed.
    Buffer catalog;

    std::map<std::string, Buffer, std::less<>> payloads; ///< by `CatalogEntry::stored_as`
    std::vector<AssetDiagnostic> diagnostics;
};

/// For one thread, which is no worker of the job system, but for the members that say otherwise.
class ResidentCook {
public:
    /// Reads only the tree's catalog: the first turn is a whole cook. `options` has no selection,
    /// and is neither dry nor aside. `jobs` and the project's toolset must outlive it.
    ResidentCook(Project project, CookOptions options, JobSystem& jobs);

    /// Settles.
    ~ResidentCook();

    /// Says that the file or folder at the absolute `path`, as it is reached through a mount, may
    /// have been written, made or removed.
    void note_changed(std::string path);

    /// Says that anything may have.
    void note_unknown_changes();

    /// Takes the project's lock unless it has it, and keeps it until it settles. Each turn reads
    /// the project file. While that is broken the last sound one holds: the turn publishes the
    /// error, and one with `whole_report` or a selection returns it and cooks nothing. The other
    /// errors are those of `Cook::run`, but never `pending`; and `cancelled`, after `stop`.
    [[nodiscard]] Result<CookReport> cook(const Turn& turn);

    /// Writes the catalog, seals the ledger and gives the lock back. The lock goes back even if
    /// there is an error, and the next turn mends the rest.
    Result<void> settle();

    /// The same on a thread of its own, for idle moments. A turn need not wait for it, and keeps
    /// the lock if it comes first. The next turn reports any error.
    void settle_in_background();

    /// The catalog file as it was at the start, with all published changes applied.
    [[nodiscard]] Result<Buffer> catalog();

    /// All that hold now. Those about the project file or a folder have no address.
    [[nodiscard]] std::vector<AssetDiagnostic> diagnostics() const;

    /// The names of the external programs that its assets have asked for, sorted.
    [[nodiscard]] std::vector<std::string> tools_in_use() const;

    /// Cooks into memory, as the project was at the last turn, and touches no cache, ledger or
    /// tree. An error means that the request is wrong, or that there has been no turn.
    [[nodiscard]] Result<Preview> preview(const PreviewRequest& request);

    /// Valid until the next turn. Its `file_hash` shows whether a turn has loaded it anew.
    [[nodiscard]] const Project& project() const;

    /// Whether nothing at or below the absolute `path` needs watching, by the present project file.
    /// Any thread may call.
    [[nodiscard]] bool is_ignored(std::string_view path) const;

    /// That of the turn under way. Any thread may call.
    [[nodiscard]] const Reporter& reporter() const;

    /// Says that a game has just asked for `address`, so that a turn with `is_wanted` which is
    /// under way puts it first, as soon as the actions that run have ended. Any thread may call.
    void note_request(std::string address);

    /// As `CookHandle::save_progress`. Any thread may call.
    void save_progress();

    /// Ends the turn under way as soon as the processors that run in this process return, and
    /// refuses all later ones. Finished work is kept. Any thread may call.
    void stop();

private:
    class State;

    std::unique_ptr<State> state_;
};

} // namespace galley
