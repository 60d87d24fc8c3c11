// Where actions meet the shared cache.

#pragma once

#include "cook/inquiry.h"

namespace galley {

struct SharedRecord;

/// Gives the cook its shared cache, if it is to have one. An error means that the URL is wrong.
[[nodiscard]] Result<void> open_shared_cache(CookState& cook);

/// The result that someone else has cooked for `action`, whose payloads have been fetched,
/// unless this is a dry run. Null for a miss. The only error is `pending`.
[[nodiscard]] Result<const SharedRecord*> find_shared(CookState& cook, Action& action,
                                                      const Digest& root, Inquiry& inquiry);

/// See `SharedCache::take_in`.
[[nodiscard]] std::optional<Bytes> take_in_fetched(CookState& cook, const Action& action,
                                                   const Output& output, Buffer& room);

/// For an action that has been restored from `hit`, which is gone afterwards.
void count_hit(CookState& cook, Action& action, const SharedRecord& hit);

/// Offers the result of an action that is ending, if there is reason to, and counts a miss.
void offer_result(CookState& cook, Action& action, Outcome outcome, const Receipt& receipt);

/// For a turn of a resident cook. A few files were saved by hand, so nobody else has cooked them,
/// and their author should not wait for the network; many have come from version control.
void expect_changes(CookState& cook, std::size_t files);

/// Waits for the uploads, and reports the warnings and the counts.
void finish_sharing(CookState& cook, CookReport& report);

} // namespace galley
