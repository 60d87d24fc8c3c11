#pragma once

#include "cook/interface/step_store.h"
#include "cook/store/cache.h"

namespace galley {

/// One action's memoized steps, in the cache. A step's bytes are a blob of their own, since they
/// are often an output as well.
class StepCache final : public StepStore {
public:
    /// Both must outlive it. Without `running`, every claim is granted.
    explicit StepCache(Cache& cache, RunningSteps* running = nullptr)
        : cache_(&cache), running_(running) {}

    [[nodiscard]] std::optional<StepOutput> recall(const Digest& key) override;
    void remember(const Digest& key, const StepOutput& output) override;
    [[nodiscard]] bool claim(const Digest& key) override;
    void release(const Digest& key) override;

    /// The keys that were recalled or remembered, sorted.
    [[nodiscard]] std::vector<Digest> keys() const;

    /// The hash of the blob that the step with `key` gave.
    [[nodiscard]] std::optional<Digest> blob_of(const Digest& key) const;

private:
    void note(const Digest& key);

    Cache* cache_;
    RunningSteps* running_;
    mutable std::mutex mutex_;
    std::vector<Digest> keys_;
};

} // namespace galley
