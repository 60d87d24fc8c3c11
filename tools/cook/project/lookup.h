#pragma once

#include "cook/project/source_tree.h"

namespace galley {

/// `Context::find`, for the source at the URI `from`. The answer is relative to that source unless
/// a URI led to it, so it holds for a copy of the whole folder too.
[[nodiscard]] std::optional<Found> look_up(const SourceTree& tree, std::string_view from,
                                           std::string_view name,
                                           std::span<const std::string> search_folders);

/// `Context::list`, likewise.
[[nodiscard]] Result<Listing> list_files(const SourceTree& tree, std::string_view from,
                                         std::string_view folder, std::string_view pattern);

/// The URI, ending in `/`, that `folder` means to the source at `from`. `folder` is empty or ends
/// in `/`.
[[nodiscard]] Result<std::string> resolve_folder_uri(std::string_view from,
                                                     std::string_view folder);

} // namespace galley
