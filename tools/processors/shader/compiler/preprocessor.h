// We preprocess, and not the compiler, for three things that it cannot do: the files are read and
// tokenized once for all variants; `#pragma once` works; and the result is bare tokens, which are
// the same whatever the comments and blank lines, and each of which knows its real place.

#pragma once

#include "processors/shader/compiler/compiler.h"
#include "processors/shader/compiler/source_files.h"

namespace galley::shader {

/// How one variant is preprocessed.
struct PreprocessOptions {
    Tokens defines;                   ///< lines such as follow `#define`; they outlive the result
    std::optional<ShaderStage> stage; ///< if it is known beforehand
    ShaderEnvironment environment = ShaderEnvironment::vulkan1_2;
    std::uint32_t include_nesting = 64;
    bool may_read = true; ///< if not, it can run on any thread, and gives up at a new include
};

/// A text without directives or macros. Valid while its `SourceFiles` live.
struct Preprocessed {
    std::vector<Token> tokens;
    std::vector<Tokens> declarations; ///< the `#pragma galley` lines, from `galley` on
    std::optional<Token> stage_word;  ///< the one in `#pragma shader_stage(vertex)`
    std::vector<Diagnostic> diagnostics;
    bool is_broken = false; ///< there is an error that is no `#error`
    bool gave_up = false;
    std::deque<std::string> made; ///< the text of tokens that no file has
};

/// Preprocesses file 0 of `files`.
[[nodiscard]] Preprocessed preprocess(SourceFiles& files, const PreprocessOptions& options);

} // namespace galley::shader
