#include "processors/shader/compiler/compiler.h"

#include <galley/core/text.h>

#include <spirv-tools/optimizer.hpp>

namespace galley::shader {
namespace {

/// In place of `--legalize-hlsl -O`, many of whose passes find nothing left to do. It keeps both
/// rounds of breaking up variables, since unrolling and folding open the second. The benchmark
/// gives the same list to its peer.
constexpr const char* quick_passes[] = {
    "--wrap-opkill",
    "--eliminate-dead-branches",
    "--merge-return",
    "--inline-entry-points-exhaustive",
    "--eliminate-dead-functions",
    "--private-to-local",
    "--eliminate-local-single-block",
    "--eliminate-local-single-store",
    "--eliminate-dead-code-aggressive",
    "--scalar-replacement=0",
    "--convert-local-access-chains",
    "--ssa-rewrite",
    "--eliminate-dead-code-aggressive",
    "--ccp",
    "--loop-unroll",
    "--eliminate-dead-branches",
    "--simplify-instructions",
    "--scalar-replacement=0",
    "--convert-local-access-chains",
    "--ssa-rewrite",
    "--vector-dce",
    "--eliminate-dead-inserts",
    "--eliminate-dead-branches",
    "--simplify-instructions",
    "--if-conversion",
    "--copy-propagate-arrays",
    "--reduce-load-size",
    "--merge-blocks",
    "--redundancy-elimination",
    "--eliminate-dead-code-aggressive",
    "--compact-ids",
};

spv_target_env target_of(ShaderEnvironment environment) {
    constexpr spv_target_env targets[] = {SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1,
                                          SPV_ENV_VULKAN_1_2, SPV_ENV_VULKAN_1_3};
    return targets[static_cast<std::size_t>(environment)];
}

/// Keeps the first line of the first error.
spvtools::MessageConsumer complaints_to(std::string& complaint) {
    return [&complaint](spv_message_level_t level, const char*, const spv_position_t&,
                        std::string_view message) {
        if (level > SPV_MSG_ERROR || !complaint.empty()) return;
        complaint = message.substr(0, message.find('\n'));
    };
}

Result<Spirv> run_passes(const Spirv& code, const std::vector<std::string>& passes,
                         const CompileOptions& options) {
    std::string complaint;
    spvtools::Optimizer optimizer(target_of(options.environment));
    optimizer.SetMessageConsumer(complaints_to(complaint));
    spvtools::OptimizerOptions unvalidated; // HLSL is not valid until afterwards
    unvalidated.set_run_validator(false);
    Spirv result;
    if (!optimizer.RegisterPassesFromFlags(passes) ||
        !optimizer.Run(code.data(), code.size(), &result, unvalidated)) {
        return Error{ErrorCode::invalid, concat("the optimiser failed: ", complaint)};
    }

    spvtools::SpirvTools validator(target_of(options.environment));
    validator.SetMessageConsumer(complaints_to(complaint));
    spvtools::ValidatorOptions rules;
    rules.SetScalarBlockLayout(options.scalar_layout);
    rules.SetFriendlyNames(false);
    if (validator.Validate(result.data(), result.size(), rules)) return result;
    return Error{ErrorCode::invalid,
                 concat("the compiled code is not valid for Vulkan: ", complaint)};
}

} // namespace

Result<Spirv> optimize(const Spirv& code, const CompileOptions& options) {
    if (options.optimize == ShaderOptimization::speed) {
        const std::vector<std::string> passes(std::begin(quick_passes), std::end(quick_passes));
        if (Result<Spirv> quick = run_passes(code, passes, options)) return quick;
        // A rare shader is legal only after the full list.
    }
    std::vector<std::string> passes;
    if (options.language == ShaderLanguage::hlsl) passes.emplace_back("--legalize-hlsl");
    if (options.optimize == ShaderOptimization::speed) passes.emplace_back("-O");
    if (options.optimize == ShaderOptimization::size) passes.emplace_back("-Os");
    passes.emplace_back("--compact-ids");
    return run_passes(code, passes, options);
}

} // namespace galley::shader
