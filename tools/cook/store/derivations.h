// Finding an earlier run of a processor, when its inputs are only known from running it.
//
// What is known beforehand, the recipe and the source's content, is the *root* key. It leads to one
// recorded derivation, whose inputs are asked again in order. If they all get the recorded answers,
// that is a hit. At the first that does not, the inputs so far and the new answer are hashed into
// the next key, which may lead to a derivation that took this turn, and so on.
//
// A processor's next question depends only on the answers that it has had. So this never asks what
// the processor would not, and takes a step or two however many sources share one content, where a
// list of candidates under the root would take time in step with their number.

#pragma once

#include "cook/store/cache.h"
#include "cook/store/records.h"

namespace galley {

/// The key for what is known before the processor runs.
[[nodiscard]] Digest root_key(const Digest& recipe, const Digest& source);

/// The derivations in a cache. For any number of threads.
class Derivations {
public:
    /// Gives today's answer to a recorded input. An error ends the search.
    using Ask = FunctionRef<Result<std::string>(const Input& input)>;

    explicit Derivations(Cache& cache) : cache_(&cache) {}

    /// A derivation whose inputs all get their recorded answers. `not_found` if there is none, or
    /// the error of `ask`.
    [[nodiscard]] Result<Derivation> find(const Digest& root, Ask ask);

    /// Stores `derivation` where `find` will come upon it. Its payloads are the caller's to store.
    void add(const Digest& root, const Derivation& derivation);

    /// The keys that `find` passes on its way to `derivation`, ending with its own.
    [[nodiscard]] std::vector<Digest> path_to(const Digest& root, const Derivation& derivation);

private:
    Cache* cache_;
    std::array<std::mutex, 64> adding_; ///< by root, so that twins do not take one place
};

} // namespace galley
