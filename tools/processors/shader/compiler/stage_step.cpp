#include "processors/shader/compiler/stage_step.h"

#include "processors/shader/compiler/glslang_log.h"
#include "processors/shader/compiler/hlsl_text.h"
#include "processors/shader/compiler/scratch_heap.h"
#include "processors/shader/compiler/spirv.h"
#include "processors/shader/compiler/spirv_reflection.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley::shader {
namespace {

/// GLSL's entry point must be `main`.
void write_glsl(Tokens tokens, std::string_view entry_point, std::string& text) {
    for (const Token& token : tokens) {
        text += token == entry_point ? "main"
                : token == "main"    ? "main_of_another_stage"
                                     : token.text;
        text += '\n';
    }
}

/// The line of `text` that is `word`, in any letter case; 0 if there is none.
Position first_use(std::string_view text, std::string_view word) {
    const std::size_t at = ascii_lower(text).find(concat('\n', ascii_lower(word), '\n'));
    if (at == text.npos) return {};
    return {static_cast<std::uint32_t>(std::ranges::count(text.substr(0, at), '\n')) + 2};
}

/// Vulkan lets a texture and its sampler share a binding, and several views of one descriptor.
void check_collisions(std::span<const ShaderBinding> used, std::string_view text, bool is_hlsl,
                      std::vector<Diagnostic>& diagnostics) {
    const auto is_sampling = [](const ShaderBinding& binding) {
        return binding.kind <= BindingKind::texture;
    };
    for (std::size_t i = 0; i < used.size(); ++i) {
        const ShaderBinding& b = used[i];
        for (const ShaderBinding& a : used.first(i)) {
            if (a.set != b.set || a.binding != b.binding || a.binding == open_binding) continue;
            const bool is_alias = a.kind == b.kind;
            if (is_alias ? !is_hlsl || a.name == b.name : is_sampling(a) && is_sampling(b))
                continue;
            diagnostics.push_back(
                {.severity = is_alias ? Severity::warning : Severity::error,
                 .position = first_use(text, b.name),
                 .message = concat("'", a.name, "' and '", b.name, "' both have binding ",
                                   a.binding, " of set ", a.set),
                 .help = is_hlsl && !is_alias
                             ? "move one, or keep the kinds apart with shader.shift"
                             : ""});
        }
    }
}

/// glslang takes a system value that it does not know for an ordinary input or output.
void check_semantics(std::span<const ShaderVarying> varyings, std::string_view text,
                     std::vector<Diagnostic>& diagnostics) {
    constexpr std::string_view lacking[] = {"SV_INNERCOVERAGE", "SV_STARTVERTEXLOCATION",
                                            "SV_STARTINSTANCELOCATION"};
    for (const ShaderVarying& varying : varyings) {
        if (std::ranges::count(lacking, varying.semantic) == 0) continue;
        diagnostics.push_back(
            {.severity = Severity::warning,
             .position = first_use(text, varying.semantic),
             .message = concat(
                 "this is HLSL that the compiler, glslang, does not support: ", varying.semantic,
                 " becomes an ordinary value at location ", varying.location)});
    }
}

/// A loose uniform is a member of a buffer that the game fills, and glslang says nothing of it.
void check_initial_values(std::span<const ShaderBinding> declared, std::string_view text,
                          std::vector<Diagnostic>& diagnostics) {
    const auto loose = std::ranges::find(declared, "$Global", &ShaderBinding::name);
    if (loose == declared.end()) return;
    const TokenizedText words = tokenize(text);
    const Token* name = nullptr; // of the uniform that is being declared
    int depth = 0;
    for (const Token& token : words.tokens) {
        depth += (token == "(" || token == "{") - (token == ")" || token == "}");
        if (depth != 0) continue;
        if (token == "=" && name != nullptr) {
            diagnostics.push_back(
                {.severity = Severity::warning,
                 .position = {name->position.line},
                 .message =
                     concat("'", name->text, "' is a uniform, so its initial value is not used"),
                 .help = "make it static const, or have the game set it"});
        }
        if (token == "=" || token == ";" || token == "," || token == "}") name = nullptr;
        if (std::ranges::count(loose->block.members, token.text, &ShaderMember::name) != 0) {
            name = &token;
        }
    }
}

/// Moves the bindings from `code` to the reflection, and puts them in the order of their names: the
/// module has them in the order of their first use, which an edit to code would change.
ShaderReflection take_bindings(Spirv& code, ShaderLanguage language) {
    Declarations declared = reflect(code, language);
    std::vector<std::pair<ShaderBinding, std::uint32_t>> resources;
    resources.reserve(declared.resource_ids.size());
    for (std::size_t i = 0; i < declared.resource_ids.size(); ++i) {
        resources.emplace_back(std::move(declared.reflection.bindings[i]),
                               declared.resource_ids[i]);
    }
    std::ranges::stable_sort(resources, {}, [](const auto& one) { return one.first.name; });
    std::vector<std::uint32_t> index_by_id(code[spirv_bound]);
    for (std::uint32_t index = 0; auto& [binding, id] : resources) {
        if (language == ShaderLanguage::hlsl) {
            binding.binding =
                binding.binding == 0 ? open_binding : binding.binding - hlsl_binding_bias;
        }
        index_by_id[id] = index;
        declared.reflection.bindings[index++] = std::move(binding);
    }
    renumber_bindings(code, [&](std::uint32_t id, std::uint32_t) { return index_by_id[id]; });
    return std::move(declared.reflection);
}

/// Drops the inputs and outputs that the optimiser has, and checks what is left.
void check_remains(const Spirv& code, std::string_view text, ShaderLanguage language,
                   ShaderReflection& declared, std::vector<Diagnostic>& diagnostics) {
    const ShaderReflection remains = reflect(code, language).reflection;
    for (const auto side : {&ShaderReflection::inputs, &ShaderReflection::outputs}) {
        std::erase_if(declared.*side, [&](const ShaderVarying& varying) {
            return std::ranges::count(remains.*side, varying.location, &ShaderVarying::location) ==
                   0;
        });
        check_semantics(declared.*side, text, diagnostics);
    }
    std::vector<ShaderBinding> used;
    used.reserve(remains.bindings.size());
    for (const ShaderBinding& binding : remains.bindings) {
        used.push_back(declared.bindings[binding.binding]);
    }
    std::ranges::sort(used, {}, &ShaderBinding::name);
    check_collisions(used, text, language == ShaderLanguage::hlsl, diagnostics);
}

Result<StepOutput> run_step(std::span<const Bytes> inputs, JobSystem& /*jobs*/) {
    const ScratchHeap heap;
    const auto options = load<CompileOptions>(inputs[0].data());
    const std::string_view text = text_of(inputs[2]);
    StepOutput output;
    std::optional<Spirv> code = translate(text, text_of(inputs[1]), options, output.diagnostics);
    if (!code) return output;
    if (options.language == ShaderLanguage::hlsl && options.stage == ShaderStage::compute &&
        first_use(text, "numthreads").line == 0) {
        output.diagnostics.push_back({.severity = Severity::warning,
                                      .message = "without [numthreads], a group has one thread"});
    }
    ShaderReflection declared = take_bindings(*code, options.language);
    check_initial_values(declared.bindings, text, output.diagnostics);
    if (Result<Spirv> optimized = optimize(stripped(*code, options.debug), options)) {
        code = *std::move(optimized);
        check_remains(*code, text, options.language, declared, output.diagnostics);
    } else {
        output.diagnostics.push_back(explain_invalid_code(optimized.error(), options));
    }
    if (std::ranges::count(output.diagnostics, Severity::error, &Diagnostic::severity) == 0) {
        output.bytes = write_shader_code(options.stage, *code, declared);
    }
    return output;
}

} // namespace

std::variant<StageInput, Fault> stage_input(Tokens tokens, const EntryPoint& entry,
                                            ShaderLanguage language,
                                            const ShaderSettings& settings) {
    StageInput input = {.options = {.language = language,
                                    .stage = entry.stage,
                                    .environment = settings.environment,
                                    .optimize = settings.optimize,
                                    .half_types = settings.half_types,
                                    .debug = settings.debug},
                        .entry_point = std::string(entry.name.text)};
    if (language == ShaderLanguage::glsl) {
        write_glsl(tokens, entry.name.text, input.text);
        input.options.scalar_layout =
            input.text.find("GL_EXT_scalar_block_layout") != std::string::npos;
    } else if (entry.stage >= ShaderStage::task) {
        return Fault{entry.name,
                     concat("this is HLSL that the compiler, glslang, does not support: the ",
                            name_of(entry.stage), " stage; write it in GLSL")};
    } else if (std::optional<Fault> fault = write_hlsl(tokens, settings.shift, input.text)) {
        return *std::move(fault);
    }
    return input;
}

Result<StepOutput> compile_stage(Context& context, const StageInput& input) {
    static_assert(std::has_unique_object_representations_v<CompileOptions>);
    const Bytes inputs[] = {bytes_of(std::span(&input.options, 1)), bytes_of(input.entry_point),
                            bytes_of(input.text)};
    return context.memoize({"compile", run_step}, inputs);
}

} // namespace galley::shader
