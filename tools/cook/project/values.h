// Reading the values of a project file or a sidecar. Errors carry the place of what is at fault.

#pragma once

#include <galley/data/data_node.h>

namespace galley {

/// An error about `node`.
[[nodiscard]] Error error_at(const DataNode& node, std::string message);

/// "unknown `what` 'word'; did you mean …?", or with all of `known` if none is near.
[[nodiscard]] Error unknown_word(std::string_view what, std::string_view word,
                                 std::span<const std::string_view> known, Position position);

/// Succeeds if `table` has no key but those.
[[nodiscard]] Result<void> expect_keys(const DataNode& table,
                                       std::initializer_list<std::string_view> known);

/// The path that `value`, of `key`, spells from `folder` on, with either slash.
[[nodiscard]] Result<std::string> path_from(const std::string& folder, const DataNode& value,
                                            std::string_view key);

/// Succeeds if the value of `member` is a table.
[[nodiscard]] Result<void> expect_table(const DataNode::Member& member);

/// The strings of `member`, whose value is one string or a list of them.
[[nodiscard]] Result<std::span<const DataNode>> strings_of(const DataNode::Member& member);

/// A number of bytes from text such as "200 MiB", "1.5GB" or "4096".
[[nodiscard]] Result<std::uint64_t> parse_size(std::string_view text);

/// The same from an integer or a string.
[[nodiscard]] Result<std::uint64_t> size_of(const DataNode::Member& member);

} // namespace galley
