#pragma once

#include "runtime/remote_download.h"

#include <condition_variable>
#include <map>
#include <mutex>

namespace galley {

/// A packed folder, with the cache standing in for what its `remote` folder lacks. Any thread may
/// call; of those that want one bundle, one downloads it and the others wait.
class RemoteBundles final : public Directory {
public:
    /// Why a bundle is wanted.
    enum class Need : std::uint8_t {
        read,   ///< a recent failure is not tried again
        fetch,  ///< the game has asked for it, so it is
        repair, ///< it was here, and reading it failed
    };

    RemoteBundles(std::shared_ptr<const Directory> installed, RemoteOptions options)
        : installed_(std::move(installed)), options_(std::move(options)) {}

    [[nodiscard]] Result<std::unique_ptr<File>> open(std::string_view path) const override;

    /// Looks at the disk only the first time.
    [[nodiscard]] bool is_here(const BundleRecord& bundle);

    /// Looks at the disk.
    [[nodiscard]] bool is_on_disk(const BundleRecord& bundle) const;

    /// What an unfinished download has brought.
    [[nodiscard]] std::uint64_t partial_size(const BundleRecord& bundle) const;

    /// Returns when the bundle can be opened.
    [[nodiscard]] Result<void> bring(const BundleRecord& bundle, Need need,
                                     DownloadWatcher proceed);

private:
    struct State {
        bool is_here = false;
        bool is_claimed = false;
        std::optional<Error> failure;
        std::chrono::steady_clock::time_point failed_at;
    };

    [[nodiscard]] Result<void> bring_claimed(const BundleRecord& bundle, Need need,
                                             DownloadWatcher proceed) const;

    std::shared_ptr<const Directory> installed_;
    RemoteOptions options_;
    std::mutex mutex_;
    std::condition_variable released_;
    std::map<Digest, State> states_;
};

} // namespace galley
