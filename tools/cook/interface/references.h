// How a document of game data names an asset: by the path of its source or by its address, with or
// without a `#fragment`.

#pragma once

#include "cook/interface/context.h"

#include <galley_internal/data/read_options.h>

namespace galley {

/// `text` as a path and a fragment. A file's name may hold `#`, so in a path the fragment starts
/// only at one that follows an extension.
[[nodiscard]] Reference split_reference(std::string_view text, Position position = {});

/// `text` as `Context::refer` and `Context::require` take it. The path is looked for leniently,
/// with a warning if it had to be mended. One that finds nothing stays, for the engine to report.
[[nodiscard]] Reference find_reference(Context& context, std::string_view text, Position position);

/// For `ReadOptions::resolve`: the address of what the string `text` names, which the next output
/// then needs as the asset reference `type` says.
[[nodiscard]] Result<DataNode> resolve_asset(Context& context, const TypeInfo& type,
                                             const DataNode& text);

/// Emits `fields`, a document of the struct `type`, as `DAT`, with an edge for each asset in it.
[[nodiscard]] Result<void> emit_data(Context& context, std::string_view fragment,
                                     const TypeInfo& type, const DataNode& fields);

/// Replaces each asset or entity reference in `canonical` that is not empty by what `resolve`
/// gives. Unlike `ReadOptions::resolve`, this also reaches those that come from a default.
[[nodiscard]] Result<void> resolve_references(const TypeInfo& type, DataNode& canonical,
                                              ReadOptions::Resolver resolve);

} // namespace galley
