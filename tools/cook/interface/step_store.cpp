#include "cook/interface/step_store.h"

#include <galley/core/text.h>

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

} // namespace

Result<StepOutput> memoize_in(StepStore& store, const Handler& handler, const Step& step,
                              std::span<const Bytes> inputs, JobSystem& jobs) {
    const Digest key = step_key(handler, step, inputs);
    if (std::optional<StepOutput> output = store.recall(key)) return *std::move(output);
    Result<StepOutput> output = step.run(inputs, jobs);
    if (output) store.remember(key, *output);
    return output;
}

} // namespace galley
