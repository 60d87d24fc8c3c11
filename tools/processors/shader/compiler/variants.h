#pragma once

#include "processors/shader/compiler/source_files.h"
#include "processors/shader/shader_settings.h"

#include <galley/formats/shader.h>

namespace galley::shader {

/// A shader's flags and enumerations, and those of their combinations that are compiled.
struct VariantSet {
    std::vector<ShaderOption> options; ///< by name
    std::vector<ShaderVariant> variants;

    /// "+FOG+QUALITY=HIGH"; empty for the variant `{}`.
    [[nodiscard]] std::string suffix(ShaderVariant variant) const;

    /// The variant's macros, one a line, as they would follow `#define`.
    [[nodiscard]] std::string defines(ShaderVariant variant) const;
};

/// From the settings and the `#pragma galley` lines. Nothing if it has added an error to
/// `diagnostics`, as it does for more than `limit` variants.
[[nodiscard]] std::optional<VariantSet> expand_variants(const ShaderSettings& settings,
                                                        std::span<const Tokens> declarations,
                                                        const SourceFiles& files,
                                                        std::uint32_t limit,
                                                        std::vector<Diagnostic>& diagnostics);

} // namespace galley::shader
