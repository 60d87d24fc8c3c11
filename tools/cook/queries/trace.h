#pragma once

#include "cook/report.h"

namespace galley {

/// A cook's timeline in the Trace Event format, which Perfetto and Chrome open: one track for the
/// phases, and one for each lane.
[[nodiscard]] std::string write_trace(const CookReport& report);

/// Whether `file` starts as what `write_trace` gives does.
[[nodiscard]] bool is_trace(Bytes file);

} // namespace galley
