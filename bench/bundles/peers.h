// What loading from bundles is compared with.

#pragma once

#include "bundles/sample_pack.h"

#include <galley/core/function_ref.h>

namespace galley::bench {

using Assets = std::map<std::string, Buffer>;

/// Ends the program if `condition` is false.
void require(bool condition, std::string_view what);

/// Calls `work` for each index below `count`, on `threads` threads of which this is one.
void spread(std::size_t count, unsigned threads, FunctionRef<void(std::size_t)> work);

/// Writes `assets` as a cooked tree.
[[nodiscard]] Result<void> write_loose_tree(WritableDirectory& folder, const Assets& assets);

/// Decompresses one LZ4 block or zstd frame with the library's own call, or copies.
void decompress(Codec codec, Bytes stored, std::span<std::uint8_t> into);

/// A zip of `assets`, stored or deflated, with each file at its `zip_path`.
[[nodiscard]] Buffer zip_of(const Assets& assets, bool deflated);

[[nodiscard]] std::string zip_path(std::string_view address);

/// Makes the zip at `path` all that PhysicsFS sees. False if it was not found at build time.
[[nodiscard]] bool mount_in_physfs(const std::string& path);

/// The whole file, in memory of its own.
[[nodiscard]] Payload read_with_physfs(const std::string& path);

} // namespace galley::bench
