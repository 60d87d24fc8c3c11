#include "cook/interface/step_store.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <thread>

namespace galley {
namespace {

Digest step_key(const Handler& handler, const Step& step, std::span<const Bytes> inputs) {
    Sha256 hasher;
    const auto add = [&](Bytes part) {
        hasher.update(bytes_of(concat(part.size(), ':')));
        hasher.update(part);
    };
    add(bytes_of(concat("galley step 1 ", handler.version)));
    for (const std::string_view text : {handler.name, handler.code_hash, step.name})
        add(bytes_of(text));
    add(bytes_of(handler.libraries));
    for (const Bytes input : inputs) add(input);
    return hasher.finish();
}

void await_claim(StepStore& store, const Digest& key) {
    constexpr std::chrono::microseconds longest_pause(4000);
    std::chrono::microseconds pause(125);
    while (!store.claim(key)) {
        std::this_thread::sleep_for(pause);
        pause = std::min(2 * pause, longest_pause);
    }
}

} // namespace

RunningSteps::RunningSteps() = default;

RunningSteps::~RunningSteps() = default;

bool RunningSteps::claim(const Digest& key) {
    const std::scoped_lock lock(mutex_);
    return claimed_.insert(key).second;
}

void RunningSteps::release(const Digest& key) {
    const std::scoped_lock lock(mutex_);
    claimed_.erase(key);
}

JobSystem& RunningSteps::jobs_like(const JobSystem& model) {
    const std::scoped_lock lock(mutex_);
    if (!jobs_) jobs_ = std::make_unique<JobSystem>(JobSystemOptions{model.worker_count()});
    return *jobs_;
}

Result<StepOutput> recall_or_run(StepStore& store, const Digest& key,
                                 FunctionRef<Result<StepOutput>()> run) {
    if (std::optional<StepOutput> known = store.recall(key)) return *std::move(known);
    await_claim(store, key);
    std::optional<StepOutput> known = store.recall(key); // from whoever held the claim before
    const bool is_new = !known;
    Result<StepOutput> output = is_new ? run() : *std::move(known);
    if (output && is_new) store.remember(key, *output);
    store.release(key);
    return output;
}

Result<StepOutput> memoize_in(StepStore& store, const Handler& handler, const Step& step,
                              std::span<const Bytes> inputs, JobSystem& step_jobs) {
    return recall_or_run(store, step_key(handler, step, inputs),
                         [&] { return step.run(inputs, step_jobs); });
}

} // namespace galley
