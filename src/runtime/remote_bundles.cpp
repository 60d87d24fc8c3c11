#include "runtime/remote_bundles.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley {

Result<std::unique_ptr<File>> RemoteBundles::open(std::string_view path) const {
    Result<std::unique_ptr<File>> file = installed_->open(path);
    const std::string folder = concat(remote_bundle_folder, '/');
    if (file || !path.starts_with(folder)) return file;
    return options_.cache->open(path.substr(folder.size()));
}

bool RemoteBundles::is_on_disk(const BundleRecord& bundle) const {
    return size_in(*installed_, bundle.path()) ||
           size_in(*options_.cache, bundle.file_name()) == bundle.size;
}

std::uint64_t RemoteBundles::partial_size(const BundleRecord& bundle) const {
    const std::string name = concat(bundle.file_name(), partial_suffix);
    return std::min(size_in(*options_.cache, name).value_or(0), bundle.size);
}

bool RemoteBundles::is_here(const BundleRecord& bundle) {
    const std::lock_guard lock(mutex_);
    const auto [state, is_new] = states_.try_emplace(bundle.name);
    if (is_new) state->second.is_here = is_on_disk(bundle);
    return state->second.is_here;
}

Result<void> RemoteBundles::bring(const BundleRecord& bundle, Need need, DownloadWatcher proceed) {
    std::unique_lock lock(mutex_);
    State& state = states_[bundle.name];
    while (!released_.wait_for(lock, remote_poll, [&] { return !state.is_claimed; })) {
        lock.unlock();
        if (!proceed(partial_size(bundle))) return download_cancelled();
        lock.lock();
    }
    if (need != Need::fetch && state.failure &&
        time_since(state.failed_at) < options_.failure_memory)
        return *state.failure;
    state.is_claimed = true;
    state.is_here = false;
    lock.unlock();

    Result<void> outcome = bring_claimed(bundle, need, proceed);

    lock.lock();
    state = {.is_here = !!outcome};
    if (!outcome && outcome.error().code != ErrorCode::cancelled) {
        state.failure = outcome.error();
        state.failed_at = std::chrono::steady_clock::now();
    }
    released_.notify_all();
    return outcome;
}

Result<void> RemoteBundles::bring_claimed(const BundleRecord& bundle, Need need,
                                          DownloadWatcher proceed) const {
    if (need == Need::repair && !has_hash_of(bundle, *options_.cache, bundle.file_name()))
        GALLEY_TRY(options_.cache->remove(bundle.file_name()));
    if (is_on_disk(bundle)) return {};
    return download_bundle(bundle, options_, proceed);
}

} // namespace galley
