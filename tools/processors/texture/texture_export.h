#pragma once

#include <galley/data/data_node.h>

#include "cook/interface/tool_runner.h"

#include <optional>

namespace galley {

class JobSystem;

/// A part of a texture. What is not named is taken whole.
struct TexturePart {
    std::optional<std::uint32_t> mip = {};
    std::optional<std::uint32_t> layer = {};
    std::optional<std::uint32_t> face = {};
};

/// A `T2D` payload as a file for other tools. `extension` is "png", "exr", "ktx2" or "dds", in
/// lower case and without the dot; any other is `unsupported`, and a part that is not there is
/// `not_found`. PNG and OpenEXR files hold one mip, the largest unless another is named, with its
/// faces side by side and its layers one below the other.
[[nodiscard]] Result<Buffer> export_texture(Bytes payload, std::string_view extension,
                                            const TexturePart& part, JobSystem& jobs,
                                            ToolRunner& tools);

/// What `inspect` shows of a `T2D` payload: an object with `width`, `height`, `format`, `mips`,
/// `layers`, `faces`, `srgb` and `premultiplied`.
[[nodiscard]] Result<DataNode> describe_texture(Bytes payload);

} // namespace galley
