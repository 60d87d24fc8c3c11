#pragma once

#include "cli/invocation.h"
#include "cook/project/source_tree.h"
#include "cook/queries/cooked_content.h"

namespace galley {

/// `{address, type, source, file, size, hash, labels, dependencies}` for the entry at `index`.
/// `sources` knows how each is spelled on the disk; it is null if there is no project.
[[nodiscard]] DataNode entry_facts(const Invocation& invocation, const SourceTree* sources,
                                   const CookedContent& content, std::size_t index);

/// That of the entry which `CookedContent::find` finds.
[[nodiscard]] Result<Buffer> payload_named(const CookedContent& content, std::string_view name);

/// `entry`, or that of its texture if it is an atlas.
[[nodiscard]] Result<CatalogEntry> through_atlas(const CookedContent& content,
                                                 const CatalogEntry& entry);

} // namespace galley
