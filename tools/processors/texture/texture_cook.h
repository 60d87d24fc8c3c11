// From images to a `T2D` payload: decode, make the mips, encode. Only decoding is serial.

#pragma once

#include "cook/interface/context.h"
#include "processors/texture/texture_mips.h"

namespace galley {

/// For a caller that can run no program.
class NoTools final : public ToolRunner {
public:
    Result<Buffer> run_tool(const ToolCall& call) override {
        return Error{ErrorCode::unsupported, call.program + " cannot be run for this image"};
    }
};

/// The payload of an image file, and any warnings. `file` may be untrusted. The role "auto" means
/// "color". Only ASTC uses `tools`; a `Context` will do for them.
[[nodiscard]] Result<StepOutput> cook_texture(Bytes file, const TextureSettings& settings,
                                              std::uint32_t side_limit, JobSystem& jobs,
                                              ToolRunner& tools);

/// The same for images of one size, decoded by `decode_options`: the layers of an array, if there
/// are several. With `settings.cube` they are square faces, six to a cube, or else panoramas twice
/// as wide as they are high.
[[nodiscard]] Result<StepOutput> cook_images(std::vector<Image> images,
                                             const TextureSettings& settings, JobSystem& jobs,
                                             ToolRunner& tools);

} // namespace galley
