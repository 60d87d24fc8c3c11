#pragma once

#include "processors/shader/compiler/preprocessor.h"
#include "processors/shader/compiler/stage_step.h"

#include <mutex>

namespace galley::shader {

/// One stage of one variant.
struct CompiledStage {
    ShaderStage stage = ShaderStage::vertex;
    std::shared_ptr<const Buffer> module; ///< as `compile_stage` gives it; equal texts share one
};

/// What has come of one variant. Its diagnostics have their real places.
struct CompiledVariant {
    std::vector<CompiledStage> stages;
    std::vector<Diagnostic> diagnostics;
    std::optional<Error> failure; ///< of the context, and no fact about the shader
};

/// Takes the variants of one shader from their macros to their modules.
class VariantCompiler {
public:
    /// All that it is given must outlive it.
    VariantCompiler(Context& context, SourceFiles& files, const ShaderSettings& settings,
                    std::string_view file_name);

    /// Preprocesses the shader without any variant's macros, to learn its language and what it
    /// declares, which is returned. It comes before the other calls.
    [[nodiscard]] std::span<const Tokens> survey();

    /// For any number of threads at once. `defines` is text for `PreprocessOptions`. Nothing if the
    /// variant has an include that is not yet read.
    [[nodiscard]] std::optional<CompiledVariant> compile(std::string_view defines);

    /// Reads the includes of a variant. For the processor's own thread, while nothing else runs.
    void read_includes(std::string_view defines);

private:
    /// One run of the preprocessor. There is one for each stage that the settings name, and
    /// otherwise one for all.
    struct Pass {
        std::optional<ShaderStage> stage = {};
        std::string_view entry_point = {}; ///< as set; empty to go by the text
    };

    struct Text {
        TokenizedText defines;
        Preprocessed preprocessed;
    };

    struct Memo {
        std::once_flag once;
        std::optional<Result<StepOutput>> output;
    };

    Text preprocess_for(const Pass& pass, std::string_view defines, bool may_read);
    std::vector<EntryPoint> find_entry_points(const Pass& pass, const Preprocessed& text,
                                              const Outline& outline,
                                              CompiledVariant& variant) const;
    void compile_pass(const Pass& pass, const Preprocessed& text, CompiledVariant& variant);
    void compile_entry(Tokens tokens, const EntryPoint& entry, CompiledVariant& variant);
    std::shared_ptr<const Result<StepOutput>> compile_once(const StageInput& input);
    Buffer with_debug_places(const Buffer& module, Tokens tokens) const;

    Context& context_;
    SourceFiles& files_;
    const ShaderSettings& settings_;
    std::string_view file_name_;
    std::uint32_t include_nesting_;
    ShaderLanguage language_;
    std::vector<Pass> passes_;
    std::vector<Tokens> declarations_;
    std::mutex mutex_;
    std::map<Digest, std::shared_ptr<Memo>> memos_;
};

} // namespace galley::shader
