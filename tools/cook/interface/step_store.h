#pragma once

#include "cook/interface/handler.h"

namespace galley {

/// Where the results of memoized steps are kept: the cache, or the way to it from a worker process.
/// For any number of threads.
class StepStore {
public:
    virtual ~StepStore() = default;

    [[nodiscard]] virtual std::optional<StepOutput> recall(const Digest& key) = 0;
    virtual void remember(const Digest& key, const StepOutput& output) = 0;
};

/// `Context::memoize`, for a processor of `handler`. A step that fails is not remembered.
[[nodiscard]] Result<StepOutput> memoize_in(StepStore& store, const Handler& handler,
                                            const Step& step, std::span<const Bytes> inputs,
                                            JobSystem& jobs);

} // namespace galley
