#include "processors/shader/compiler/compiler.h"
#include "processors/shader/compiler/glslang_log.h"
#include "processors/shader/compiler/hlsl_spirv.h"

#include <galley/core/text.h>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <charconv>
#include <map>
#include <mutex>

namespace galley::shader {
namespace {

/// For GLSL that has no `#version`.
constexpr int default_version = 460;

EShLanguage language_of(ShaderStage stage) {
    constexpr EShLanguage stages[shader_stage_count] = {
        EShLangVertex,   EShLangTessControl, EShLangTessEvaluation, EShLangGeometry,
        EShLangFragment, EShLangCompute,     EShLangTask,           EShLangMesh,
        EShLangRayGen,   EShLangIntersect,   EShLangAnyHit,         EShLangClosestHit,
        EShLangMiss,     EShLangCallable};
    return stages[static_cast<std::size_t>(stage)];
}

/// A `TShader` with its text, which it only points to.
class Unit {
public:
    Unit(std::string_view text, const CompileOptions& options)
        : shader(language_of(options.stage)), text_(text.data()),
          length_(static_cast<int>(text.size())) {
        // The tables of built-in functions, which take longer to make than most shaders take to
        // compile, are made on first use and then last as long as the process.
        [[maybe_unused]] static const bool is_initialized = glslang::InitializeProcess();
        using namespace glslang;
        constexpr std::pair<EShTargetClientVersion, EShTargetLanguageVersion> targets[] = {
            {EShTargetVulkan_1_0, EShTargetSpv_1_0},
            {EShTargetVulkan_1_1, EShTargetSpv_1_3},
            {EShTargetVulkan_1_2, EShTargetSpv_1_5},
            {EShTargetVulkan_1_3, EShTargetSpv_1_6}};
        const auto [vulkan, spirv] = targets[static_cast<std::size_t>(options.environment)];
        const bool is_hlsl = options.language == ShaderLanguage::hlsl;
        shader.setStringsWithLengths(&text_, &length_, 1);
        shader.setEnvInput(is_hlsl ? EShSourceHlsl : EShSourceGlsl, shader.getStage(),
                           EShClientVulkan, 100);
        shader.setEnvClient(EShClientVulkan, vulkan);
        shader.setEnvTarget(EShTargetSpv, spirv);
        if (is_hlsl) shader.setEnvTargetHlslFunctionality1(); // for the semantics
        rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules |
                                         (is_hlsl ? EShMsgReadHlsl : 0U) |
                                         (options.half_types ? EShMsgHlslEnable16BitTypes : 0U) |
                                         (options.debug ? EShMsgDebugInfo : 0U));
    }

    glslang::TShader shader;
    EShMessages rules;

private:
    const char* text_;
    int length_;
};

std::optional<std::int64_t> ask_for_macro(const std::string& text, const CompileOptions& options) {
    Unit unit(text, options);
    glslang::TShader::ForbidIncluder no_includes;
    std::string output;
    unit.shader.preprocess(GetDefaultResources(), default_version, ENoProfile, false, false,
                           unit.rules, &output, no_includes);
    const std::size_t mark = output.find('=');
    const std::size_t start = output.find_first_of("0123456789", mark);
    if (start == output.npos) return std::nullopt;
    std::int64_t value = 0;
    std::from_chars(output.data() + start, output.data() + output.size(), value);
    return value;
}

} // namespace

std::optional<Spirv> translate(std::string_view text, std::string_view entry_point,
                               const CompileOptions& options,
                               std::vector<Diagnostic>& diagnostics) {
    Unit unit(text, options);
    if (options.language == ShaderLanguage::hlsl) {
        unit.shader.setEntryPoint("main");
        unit.shader.setSourceEntryPoint(std::string(entry_point).c_str());
        unit.shader.setDxPositionW(true); // SV_Position.w is then w, as in Direct3D, and not 1 / w
    }
    glslang::TProgram program;
    program.addShader(&unit.shader);
    const bool is_built =
        unit.shader.parse(GetDefaultResources(), default_version, false, unit.rules) &&
        program.link(unit.rules);
    const std::string log = concat(unit.shader.getInfoLog(), program.getInfoLog());
    if (!read_glslang_log(log, is_built, text, options, diagnostics)) return std::nullopt;

    Spirv code;
    spv::SpvBuildLogger logger;
    glslang::SpvOptions as_it_comes = {.generateDebugInfo = options.debug};
    glslang::GlslangToSpv(*program.getIntermediate(unit.shader.getStage()), code, &logger,
                          &as_it_comes);
    if (!read_glslang_log(logger.getAllMessages(), true, text, options, diagnostics)) {
        return std::nullopt;
    }
    return options.language == ShaderLanguage::hlsl ? mended_hlsl(code) : code;
}

std::optional<std::int64_t> predefined_in_glsl(std::string_view name, std::string_view version,
                                               std::optional<ShaderStage> stage,
                                               ShaderEnvironment environment) {
    if (!name.starts_with("GL_") && name != "VULKAN" && name != "__VERSION__") return std::nullopt;
    if (!stage && name.ends_with("_SHADER")) return std::nullopt; // such as GL_VERTEX_SHADER
    const CompileOptions options = {ShaderLanguage::glsl, stage.value_or(ShaderStage::vertex),
                                    environment};
    const std::string text = concat(version, "\n#if ", name, "\n= ", name, "\n#endif\n");

    static std::mutex mutex;
    static std::map<std::tuple<std::string, ShaderStage, ShaderEnvironment>,
                    std::optional<std::int64_t>>
        answers;
    const std::scoped_lock lock(mutex);
    const auto [answer, is_new] = answers.try_emplace({text, options.stage, environment});
    if (is_new) answer->second = ask_for_macro(text, options);
    return answer->second;
}

} // namespace galley::shader
