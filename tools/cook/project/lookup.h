#pragma once

#include "cook/project/source_tree.h"

namespace galley {

/// `Context::find`, for the source at the URI `from`. The answer is relative to that source unless
/// a URI led to it, so it holds for a copy of the whole folder too.
[[nodiscard]] std::optional<Found> look_up(const SourceTree& tree, std::string_view from,
                                           std::string_view name,
                                           std::span<const std::string> search_folders);

} // namespace galley
