#pragma once

#include <galley/core/bytes.h>
#include <galley/core/result.h>
#include <galley/data/data_node.h>

#include <optional>

namespace galley {

/// A `T2D` payload as a file for other tools. `extension` is "png", "ktx2" or "dds", in lower case
/// and without the dot; any other is `unsupported`, and a mip that is not there is `not_found`.
/// Unless `mip` names one, a PNG file holds the largest and the others hold all.
[[nodiscard]] Result<Buffer> export_texture(Bytes payload, std::string_view extension,
                                            std::optional<std::uint32_t> mip);

/// What `inspect` shows of a `T2D` payload: an object with `width`, `height`, `format`, `mips`,
/// `srgb` and `premultiplied`.
[[nodiscard]] Result<DataNode> describe_texture(Bytes payload);

} // namespace galley
