#include "processors/shader/compiler/cook_shader.h"

#include "processors/shader/compiler/shader_interface.h"
#include "processors/shader/compiler/variant_compiler.h"
#include "processors/shader/compiler/variants.h"

#include <galley/core/text.h>
#include <galley/jobs/job_system.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace galley {
namespace {

using namespace shader;

Result<void> check_defines(std::span<const std::string> defines) {
    for (const std::string& define : defines) {
        if (is_identifier(define.substr(0, define.find_first_of("=("))) &&
            define.find('\n') == define.npos) {
            continue;
        }
        return Error{ErrorCode::invalid, concat("shader.defines has \"", define,
                                                "\", which is neither NAME nor NAME=text")};
    }
    return {};
}

/// Only this thread may read a file, and the order of its reads must not depend on timing. So a
/// variant that meets a new include is put off, and the first of those says what is read next.
Result<std::vector<CompiledVariant>> compile_all(Context& context, VariantCompiler& compiler,
                                                 const VariantSet& set) {
    std::vector<std::optional<CompiledVariant>> results(set.variants.size());
    std::vector<std::size_t> waiting(results.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    const auto defines = [&](std::size_t i) { return set.defines(set.variants[waiting[i]]); };
    while (!waiting.empty()) {
        compiler.read_includes(defines(0));
        context.jobs().parallel_for(waiting.size(), 1, [&](std::size_t i, std::size_t /*end*/) {
            results[waiting[i]] = compiler.compile(defines(i));
        });
        std::erase_if(waiting, [&](std::size_t variant) { return results[variant].has_value(); });
    }
    std::vector<CompiledVariant> variants;
    for (std::optional<CompiledVariant>& result : results) {
        if (result->failure) return *result->failure;
        variants.push_back(*std::move(result));
    }
    return variants;
}

/// HLSL gets its locations from the order of its members, and Vulkan joins stages by them alone.
void check_linkage(CompiledVariant& variant) {
    if (variant.stages.size() < 2 || variant.stages[0].stage != ShaderStage::vertex ||
        variant.stages[1].stage != ShaderStage::pixel) {
        return;
    }
    const auto indexed = [](const std::string& semantic) {
        return semantic.find_last_of("0123456789") == semantic.size() - 1 ? semantic
                                                                          : semantic + '0';
    };
    const auto outputs = ShaderView::open(*variant.stages[0].module)->reflection().outputs;
    const auto inputs = ShaderView::open(*variant.stages[1].module)->reflection().inputs;
    for (const ShaderVarying& input : inputs) {
        const auto output = std::ranges::find(outputs, input.location, &ShaderVarying::location);
        const bool is_absent = output == outputs.end();
        if (input.semantic.empty() ||
            (!is_absent && indexed(output->semantic) == indexed(input.semantic))) {
            continue;
        }
        variant.diagnostics.push_back(
            {.severity = Severity::warning,
             .message = concat("the pixel stage reads ", input.semantic, " at location ",
                               input.location, ", where the vertex stage writes ",
                               is_absent ? "nothing" : output->semantic),
             .help = "list them in the same order in both stages, or use [[vk::location(n)]]"});
    }
}

/// Each diagnostic once. One that only some variants have says which.
std::vector<Diagnostic> distinct_diagnostics(std::span<const CompiledVariant> variants,
                                             const VariantSet& set) {
    std::vector<Diagnostic> all;
    std::vector<std::set<std::size_t>> holders;
    std::map<std::string, std::size_t> numbers;
    for (std::size_t variant = 0; variant < variants.size(); ++variant) {
        for (const Diagnostic& diagnostic : variants[variant].diagnostics) {
            const auto [number, is_new] = numbers.try_emplace(to_text(diagnostic), all.size());
            if (is_new) all.push_back(diagnostic);
            holders.resize(all.size());
            holders[number->second].insert(variant);
        }
    }
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (holders[i].size() == variants.size()) continue;
        const std::string first = set.suffix(set.variants[*holders[i].begin()]);
        all[i].notes.push_back(concat("in ", holders[i].size(), " of ", variants.size(),
                                      " variants, first in ",
                                      first.empty() ? "the one without flags" : first));
    }
    return all;
}

std::vector<ShaderView> distinct_modules(std::span<const CompiledVariant> variants) {
    std::set<const Buffer*> seen;
    std::vector<ShaderView> modules;
    for (const CompiledVariant& variant : variants) {
        for (const auto& [stage, module] : variant.stages) {
            if (seen.insert(module.get()).second) modules.push_back(*ShaderView::open(*module));
        }
    }
    return modules;
}

/// Emits the code, and gives the index.
Result<Buffer> emit_code(Context& context, std::span<const CompiledVariant> variants,
                         const VariantSet& set, const ShaderSettings& settings) {
    const std::vector<ShaderView> modules = distinct_modules(variants);
    if (modules.empty()) return Buffer();
    const ShaderInterface interface(modules);
    const TypeCode type = ShaderView::type().code;
    const auto fragment_of = [&](const ShaderCodeAddress& code) {
        return concat(name_of(code.stage), set.suffix(code.variant));
    };
    std::vector<ShaderCodeAddress> addresses;
    for (std::size_t i = 0; i < variants.size(); ++i) {
        for (const auto& [stage, module] : variants[i].stages) {
            addresses.push_back({stage, set.variants[i]});
            context.emit(fragment_of(addresses.back()), type,
                         interface.finish(*ShaderView::open(*module)));
        }
    }
    const EdgeKind kind =
        variants.size() <= settings.preload ? EdgeKind::client_only : EdgeKind::soft;
    for (ShaderCodeAddress& code : addresses) {
        GALLEY_LET(const AssetUri address, context.refer({"", fragment_of(code)}, type, kind));
        code.address = address.text();
    }
    return write_shader_index(set.options, addresses, interface.merged());
}

} // namespace

Result<CookedShader> cook_shader(Context& context, std::string_view text,
                                 const ShaderSettings& settings, std::string_view file_name) {
    GALLEY_TRY(check_defines(settings.defines));
    SourceFiles files(context, text, settings.include_paths);
    VariantCompiler compiler(context, files, settings, file_name);
    CookedShader cooked;
    const std::optional<VariantSet> set = expand_variants(
        settings, compiler.survey(), files, context.limits().shader_variants, cooked.diagnostics);
    if (!set) return cooked;

    GALLEY_LET(std::vector<CompiledVariant> variants, compile_all(context, compiler, *set));
    std::ranges::for_each(variants, check_linkage);
    cooked.diagnostics = distinct_diagnostics(variants, *set);
    if (std::ranges::count(cooked.diagnostics, Severity::error, &Diagnostic::severity) == 0) {
        GALLEY_LET(cooked.index, emit_code(context, variants, *set, settings));
    }
    return cooked;
}

} // namespace galley
