// What the parts of the engine that look into sources have in common.

#pragma once

#include "cook/project/source_tree.h"

namespace galley {

/// How much of a file is its head.
inline constexpr std::size_t head_size = std::size_t{64} << 10;

/// The head of `file`, in `scratch`; nothing if it cannot be read.
[[nodiscard]] std::optional<FileHead> head_of(const SourceFile& file, Buffer& scratch);

/// Whether any write after `time`, by the wall clock, is sure to change `stamp`.
[[nodiscard]] bool is_settled(const FileStamp& stamp, std::int64_t time);

} // namespace galley
