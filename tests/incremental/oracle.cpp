#include "incremental/oracle.h"

#include <gtest/gtest.h>

namespace galley {

using End = Sighting::End;

void Oracle::expect_no_waste(std::span<const Sighting> runs, bool one_at_a_time) {
    for (const Sighting& run : runs) {
        EXPECT_FALSE(could_have_known(run)) << "this need not have run:\n" << run.transcript;
        if (one_at_a_time) remember({&run, 1});
    }
}

/// That a run will park is known from any earlier one that came to the same question.
bool Oracle::could_have_known(const Sighting& run) const {
    if (run.end != End::parked) return cached_.contains(run.transcript);
    const auto earlier = cached_.lower_bound(run.transcript);
    return earlier != cached_.end() && earlier->starts_with(run.transcript);
}

void Oracle::expect_all_wanted(std::span<const Sighting> runs, std::span<const Sighting> clean) {
    std::multiset<std::string_view> wanted;
    for (const Sighting& run : clean) wanted.insert(run.transcript);
    for (const Sighting& run : runs) {
        if (run.end == End::parked || run.is_step) continue;
        EXPECT_FALSE(wanted.extract(run.transcript).empty()) << "a clean cook does without this:\n"
                                                             << run.transcript;
    }
}

void Oracle::expect_none_missed(std::span<const Sighting> clean) const {
    for (const Sighting& run : clean) {
        if (run.end != End::succeeded) continue;
        EXPECT_TRUE(ever_.contains(run.transcript)) << "this has never run:\n" << run.transcript;
    }
}

void Oracle::remember(std::span<const Sighting> runs) {
    for (const Sighting& run : runs) {
        if (run.end != End::succeeded) continue;
        cached_.insert(run.transcript);
        ever_.insert(run.transcript);
    }
}

} // namespace galley
