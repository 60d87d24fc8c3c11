#pragma once

#include "cook/cook.h"

namespace galley {

/// One output of an action, and one setting to give another value.
struct Rehearsal {
    std::string_view source;   ///< its URI
    std::string_view fragment; ///< of the output's address
    std::string_view section;  ///< one of the handler's
    std::string_view key;
    DataNode value;
};

/// The payload that the last cook would have made with that setting. The processor runs again, in a
/// worker if it needs one, and nothing is written. It is an error if the source, its settings or
/// anything else that the processor reads has changed since.
[[nodiscard]] Result<Buffer> rehearse(const Project& project, CookOptions options,
                                      const Rehearsal& rehearsal, JobSystem& jobs);

} // namespace galley
