// A bundle is downloaded into NAME.bundle.partial, which is only ever appended to, so its length is
// where the next try starts: in this run or a later one. It gets its name once the bytes on the
// disk have the catalog's hash.

#pragma once

#include "runtime/pack_files.h"

#include <galley/runtime/remote.h>

namespace galley {

/// How often those who wait ask whether they should go on.
inline constexpr std::chrono::milliseconds remote_poll{20};

/// In the options' own unit, since `milliseconds::max()` would overflow the clock's.
[[nodiscard]] inline std::chrono::milliseconds
time_since(std::chrono::steady_clock::time_point then) {
    return std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now() - then);
}

/// Is told how many bytes of a bundle are here, and says whether to go on.
using DownloadWatcher = FunctionRef<bool(std::uint64_t bytes_here)>;

/// The error of a download that its watcher has stopped.
[[nodiscard]] Error download_cancelled();

/// Nothing if the file cannot be opened.
[[nodiscard]] std::optional<std::uint64_t> size_in(const Directory& folder, std::string_view name);

/// Whether the file `name` is `bundle`, byte for byte.
[[nodiscard]] bool has_hash_of(const BundleRecord& bundle, const Directory& folder,
                               std::string_view name);

/// Brings `bundle` into the cache. No other thread may be doing so.
[[nodiscard]] Result<void> download_bundle(const BundleRecord& bundle, const RemoteOptions& options,
                                           DownloadWatcher proceed);

} // namespace galley
