#pragma once

#include <galley/core/function_ref.h>
#include <galley/runtime/content.h>
#include <galley/runtime/transport.h>

#include <chrono>

namespace galley {

/// Where the bundles of remote groups come from, and where they are kept.
struct RemoteOptions {
    std::shared_ptr<const Transport> transport; ///< required
    std::shared_ptr<WritableDirectory> cache;   ///< required; for this pack alone

    /// Whether `open` asks the remote for a newer catalog, and for how long at most. With no time
    /// at all, it takes the one that was fetched last.
    bool update_catalog = false;
    std::chrono::milliseconds catalog_patience{3000};

    /// How many tries in a row may bring no new byte before a download fails, and the pause after
    /// each of them.
    unsigned attempts = 3;
    std::chrono::milliseconds retry_pause{500};

    /// For this long after a download has failed, the other assets of its bundle fail at once.
    std::chrono::milliseconds failure_memory{5000};

    /// Is warned, during `open`, if the remote's catalog was wanted and is not used.
    Logger* logger = nullptr;

    ContentOptions content = {};
};

/// Which catalog a game runs on.
enum class CatalogOrigin : std::uint8_t {
    shipped, ///< the one that was installed
    cached,  ///< the last good one that the remote had
    remote,  ///< the one that the remote has now
};

/// How much of a remote group is on this device.
struct FetchProgress {
    std::uint64_t bytes_done = 0; ///< counts what unfinished downloads have brought
    std::uint64_t bytes_total = 0;
    std::size_t bundles_done = 0;
    std::size_t bundles_total = 0;

    friend bool operator==(const FetchProgress&, const FetchProgress&) = default;
};

/// A pack whose remote bundles are downloaded when they are first read, or ahead of that. Give it
/// to `Registry::open`. Any thread may call; calls that download block.
class RemoteContent : public ContentSource {
public:
    /// As `open_content`, and fails only where that would: never for what the remote or the cache
    /// holds. A loose tree opens too, and has nothing to download.
    [[nodiscard]] static Result<std::shared_ptr<RemoteContent>>
    open(const Vfs& vfs, std::string_view root, RemoteOptions options);

    /// Always `shipped` without `update_catalog`.
    [[nodiscard]] virtual CatalogOrigin catalog_origin() const = 0;

    /// Why the remote's catalog is not used, if it was asked for.
    [[nodiscard]] virtual const std::optional<Error>& catalog_fault() const = 0;

    /// The names of the remote groups, sorted.
    [[nodiscard]] virtual Result<std::vector<std::string>> groups() const = 0;

    /// Uses no network. All is zero for a group that is not remote, and `not_found` is the error
    /// for one that the pack lacks.
    [[nodiscard]] virtual Result<FetchProgress> status(std::string_view group) const = 0;

    /// Downloads what is missing of `group`. `proceed` is called as bytes come, and several times a
    /// second while none do; if it returns false, the error is `cancelled`. What has come is kept.
    [[nodiscard]] virtual Result<void>
    fetch(std::string_view group, FunctionRef<bool(const FetchProgress&)> proceed) const = 0;

    /// Fetches the remote's catalog for the next `open`, for as long as `proceed` returns true.
    /// Returns whether it differs from the one in use.
    [[nodiscard]] virtual Result<bool> fetch_catalog(FunctionRef<bool()> proceed) const = 0;

    /// Deletes the cache's bundles that this catalog does not list, and the catalogs of earlier
    /// installs. Returns the number of bytes. Files that are not Galley's stay.
    [[nodiscard]] virtual Result<std::uint64_t> drop_stale() const = 0;
};

} // namespace galley
