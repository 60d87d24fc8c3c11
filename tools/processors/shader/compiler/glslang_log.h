#pragma once

#include "processors/shader/compiler/compiler.h"

namespace galley::shader {

/// Adds the warnings of what glslang has said about `text`, and its first error, since the others
/// follow from that. HLSL that glslang lacks is named as that. False if there is an error, which
/// there always is unless `has_succeeded`.
[[nodiscard]] bool read_glslang_log(std::string_view log, bool has_succeeded, std::string_view text,
                                    const CompileOptions& options,
                                    std::vector<Diagnostic>& diagnostics);

/// The diagnostic for a complaint of the optimiser or the validator. glslang takes some HLSL
/// without a word and makes invalid code of it; that too is named as HLSL that it lacks.
[[nodiscard]] Diagnostic explain_invalid_code(const Error& complaint,
                                              const CompileOptions& options);

} // namespace galley::shader
