// The costly step, from the tokens of one stage to its code. It knows nothing of files, lines or
// the other variants, so that any text with the same tokens is answered from the cache.
//
// Its output is a `SHD` payload that is not yet fit for a game. Its reflection lists every resource
// and constant that is declared, and the code has, in place of each binding, the resource's index
// in that list: the numbers that the source leaves open can be chosen only once all variants are
// known.

#pragma once

#include "processors/shader/compiler/compiler.h"
#include "processors/shader/compiler/outline.h"

#include <variant>

namespace galley::shader {

/// In a step's reflection, in place of a binding that the source leaves open.
inline constexpr std::uint32_t open_binding = 0xFFFFFFFF;

/// The step's inputs.
struct StageInput {
    CompileOptions options;
    std::string entry_point;
    std::string text; ///< line N is the Nth token, or what stands in for it
};

/// Prepares `tokens` for the compiler. The fault is something that it would get wrong in silence.
[[nodiscard]] std::variant<StageInput, Fault> stage_input(Tokens tokens, const EntryPoint& entry,
                                                          ShaderLanguage language,
                                                          const ShaderSettings& settings);

/// Runs the step, unless the cache has its result. The bytes are empty if there is an error among
/// the diagnostics, whose lines are those of the text, or 0.
[[nodiscard]] Result<StepOutput> compile_stage(Context& context, const StageInput& input);

} // namespace galley::shader
