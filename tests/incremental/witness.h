// Sees what processors really do, by standing between each and its context. It shares nothing with
// the engine's own records, so it can judge them.

#pragma once

#include "cook/project/toolset.h"

#include <mutex>

namespace galley {

/// One start of a processor or of a memoized step.
struct Sighting {
    enum class End : std::uint8_t { succeeded, failed, parked };

    /// All that it could know: its tools, settings and source, then each question and its answer.
    /// Two runs with one transcript must give one result, so the second is a waste. That of a
    /// parked run ends with the open question.
    std::string transcript;
    End end = End::succeeded;
    std::string_view processor;
    bool is_step = false;
};

/// Watches the testbed's toolsets for as long as it lives. There can be only one.
class Witness {
public:
    /// `toolset` is the one that cooks, whatever is assigned to it later.
    explicit Witness(const Toolset& toolset);
    Witness(const Witness&) = delete;
    ~Witness();

    /// What has run since the last call, in the order in which it ended.
    [[nodiscard]] std::vector<Sighting> take();

    /// For any thread.
    void add(Sighting sighting);

private:
    std::mutex mutex_;
    std::vector<Sighting> sightings_;
};

} // namespace galley
