// What loading, patching and downloading all know of the files in a packed folder.

#pragma once

#include <galley/runtime/vfs.h>
#include <galley_internal/formats/bundle.h>
#include <galley_internal/formats/bundle_table.h>

namespace galley {

/// What the name of an unfinished file ends in, as with `WritableDirectory::replace`.
inline constexpr std::string_view partial_suffix = ".partial";

/// The name that the file `name` has once it is finished.
[[nodiscard]] std::string_view finished_name(std::string_view name);

/// Whether `name` is half a hash and then `extension`, as `BundleRecord::file_name` gives. No other
/// file is ours to remove.
[[nodiscard]] bool is_named_by_hash(std::string_view name, std::string_view extension);

/// Fills all of `into`, or says that the `kind` of file, such as "bundle", is cut short.
[[nodiscard]] Result<void> read_exactly(const File& file, std::uint64_t offset,
                                        std::span<std::uint8_t> into, std::string_view kind);

/// The tables of `file`, if they are undamaged and it is `bundle`. The error names no file.
[[nodiscard]] Result<BundleIndex> read_bundle_index(const File& file, const BundleRecord& bundle);

} // namespace galley
