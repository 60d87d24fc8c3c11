#include "processors/shader/compiler/variant_compiler.h"

#include "processors/shader/compiler/spirv.h"
#include "processors/shader/compiler/stage_words.h"

#include <galley/core/text.h>
#include <galley_internal/data/suggestion.h>

#include <algorithm>

namespace galley::shader {
namespace {

/// In the order of `ShaderStage`.
constexpr std::string EntryPoints::* entry_settings[] = {
    &EntryPoints::vertex, &EntryPoints::hull,    &EntryPoints::domain, &EntryPoints::geometry,
    &EntryPoints::pixel,  &EntryPoints::compute, &EntryPoints::task,   &EntryPoints::mesh};

ShaderLanguage language_of(std::string_view file_name, Tokens tokens) {
    const std::string name = ascii_lower(file_name);
    if (name.ends_with(".hlsl")) return ShaderLanguage::hlsl;
    const auto is_glsl = [](const Token& token) {
        return token.text.starts_with("#version") || token.text.starts_with("gl_") ||
               token == "local_size_x" || token == "vec4";
    };
    const auto is_hlsl = [](const Token& token) {
        return token.text.starts_with("SV_") || token == "numthreads" || token == "float3";
    };
    const bool has_version = !tokens.empty() && tokens[0].text.starts_with("#version");
    return name.ends_with(".glsl") || has_version ||
                   (std::ranges::any_of(tokens, is_glsl) && std::ranges::none_of(tokens, is_hlsl))
               ? ShaderLanguage::glsl
               : ShaderLanguage::hlsl;
}

std::string stage_macro(ShaderStage stage) {
    std::string name = concat("GALLEY_", name_of(stage));
    for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    return name;
}

/// Whether a text that cannot be outlined may have been meant to have an entry point.
bool hints_at_entry_point(Tokens tokens) {
    return std::ranges::any_of(tokens, [](const Token& token) {
        return token == "main" || token == "shader" || stage_of_function(token.text);
    });
}

bool has_error(std::span<const Diagnostic> diagnostics) {
    return std::ranges::count(diagnostics, Severity::error, &Diagnostic::severity) != 0;
}

} // namespace

VariantCompiler::VariantCompiler(Context& context, SourceFiles& files,
                                 const ShaderSettings& settings, std::string_view file_name)
    : context_(context), files_(files), settings_(settings), file_name_(file_name),
      include_nesting_(context.limits().include_nesting), language_(settings.language) {
    for (std::size_t stage = 0; stage < std::size(entry_settings); ++stage) {
        const std::string& name = settings.entry.*entry_settings[stage];
        if (!name.empty()) passes_.push_back({static_cast<ShaderStage>(stage), name});
    }
    if (passes_.empty()) passes_.push_back({stage_of_file(file_name)});
}

VariantCompiler::Text VariantCompiler::preprocess_for(const Pass& pass, std::string_view defines,
                                                      bool may_read) {
    std::string lines = concat("GALLEY 1\n", defines);
    if (pass.stage) lines += concat(stage_macro(*pass.stage), " 1\n");
    for (const std::string_view define : settings_.defines) {
        const std::size_t equals = define.find('=');
        lines += concat(define.substr(0, equals), ' ',
                        equals == define.npos ? "1" : define.substr(equals + 1), '\n');
    }
    TokenizedText macros = tokenize(lines);
    for (Token& token : macros.tokens) token.position = {};
    Preprocessed text = preprocess(
        files_, {macros.tokens, pass.stage, settings_.environment, include_nesting_, may_read});
    return {std::move(macros), std::move(text)};
}

std::span<const Tokens> VariantCompiler::survey() {
    for (const Pass& pass : passes_) {
        const auto [defines, text] = preprocess_for(pass, "", true);
        if (language_ == ShaderLanguage::automatic)
            language_ = language_of(file_name_, text.tokens);
        declarations_.insert(declarations_.end(), text.declarations.begin(),
                             text.declarations.end());
    }
    return declarations_;
}

void VariantCompiler::read_includes(std::string_view defines) {
    for (const Pass& pass : passes_) preprocess_for(pass, defines, true);
}

std::optional<CompiledVariant> VariantCompiler::compile(std::string_view defines) {
    CompiledVariant variant;
    for (const Pass& pass : passes_) {
        const Text text = preprocess_for(pass, defines, false);
        if (text.preprocessed.gave_up) return std::nullopt;
        for (const Tokens line : text.preprocessed.declarations) {
            const auto is_alike = [&](Tokens other) { return spelled(other) == spelled(line); };
            if (std::ranges::any_of(declarations_, is_alike)) continue;
            variant.diagnostics.push_back(
                files_.at(line[0], "#pragma galley may not depend on a flag or an enumeration"));
        }
        compile_pass(pass, text.preprocessed, variant);
    }
    return variant;
}

std::vector<EntryPoint> VariantCompiler::find_entry_points(const Pass& pass,
                                                           const Preprocessed& text,
                                                           const Outline& outline,
                                                           CompiledVariant& variant) const {
    std::vector<Diagnostic>& diagnostics = variant.diagnostics;
    if (!pass.entry_point.empty()) {
        if (const Token* name = outline.function(pass.entry_point)) return {{*pass.stage, *name}};
        diagnostics.push_back(
            {.message = concat("shader.entry.", name_of(*pass.stage), " is '", pass.entry_point,
                               "', but there is no such function",
                               suggestion(pass.entry_point, outline.function_names()))});
        return {};
    }
    std::vector<Fault> faults;
    std::optional<ShaderStage> main_stage = pass.stage;
    if (const std::optional<Token>& word = text.stage_word) {
        main_stage = stage_named(word->text);
        if (!main_stage) faults.push_back({*word, concat("'", word->text, "' is no stage")});
    }
    std::vector<EntryPoint> entries = outline.entry_points(main_stage, faults);
    for (const Fault& fault : faults) diagnostics.push_back(files_.at(fault.token, fault.message));
    if (!entries.empty() || !faults.empty()) return entries;
    if (const Token* main = outline.function("main")) {
        diagnostics.push_back(files_.at(
            *main, "nothing tells the stage of 'main', so it is not compiled", Severity::warning));
        diagnostics.back().help = "end the file's name in VS, PS or CS, or set shader.entry";
    } else if (stage_of_extension(file_name_)) {
        diagnostics.push_back({.severity = Severity::warning,
                               .message = "there is no function 'main', so nothing is compiled"});
    }
    return {};
}

void VariantCompiler::compile_pass(const Pass& pass, const Preprocessed& text,
                                   CompiledVariant& variant) {
    const Outline outline(text.tokens);
    const bool is_meant = !pass.entry_point.empty() || stage_of_extension(file_name_);
    // An include may well refuse, by #error, to be compiled by itself.
    if (!text.is_broken && !is_meant && !hints_at_entry_point(text.tokens)) return;
    std::vector<Diagnostic>& diagnostics = variant.diagnostics;
    diagnostics.insert(diagnostics.end(), text.diagnostics.begin(), text.diagnostics.end());
    if (text.is_broken && !is_meant && !hints_at_entry_point(files_[0].content.tokens)) {
        diagnostics.back().notes.emplace_back(
            "a file that is only an include is not read by itself if it ends in .hlsli or .glsli");
    }
    if (has_error(text.diagnostics)) return;
    if (const std::optional<Fault>& fault = outline.unbalanced()) {
        return diagnostics.push_back(files_.at(fault->token, fault->message));
    }
    const std::vector<EntryPoint> entries = find_entry_points(pass, text, outline, variant);
    for (std::size_t i = 0; i < entries.size(); ++i) {
        compile_entry(outline.text_for(entries, i), entries[i], variant);
    }
}

std::shared_ptr<const Result<StepOutput>> VariantCompiler::compile_once(const StageInput& input) {
    Sha256 hasher;
    hasher.update(bytes_of(concat(name_of(input.options.stage), ' ', input.entry_point, ' ')));
    hasher.update(bytes_of(input.text));
    std::unique_lock lock(mutex_);
    const auto memo = memos_.try_emplace(hasher.finish(), std::make_shared<Memo>()).first->second;
    lock.unlock();
    std::call_once(memo->once, [&] { memo->output = compile_stage(context_, input); });
    return {memo, &*memo->output};
}

void VariantCompiler::compile_entry(Tokens tokens, const EntryPoint& entry,
                                    CompiledVariant& variant) {
    const std::variant<StageInput, Fault> input = stage_input(tokens, entry, language_, settings_);
    if (const Fault* fault = std::get_if<Fault>(&input)) {
        return variant.diagnostics.push_back(files_.at(fault->token, fault->message));
    }
    const auto result = compile_once(std::get<StageInput>(input));
    if (!*result) {
        variant.failure = result->error();
        return;
    }
    const StepOutput& output = **result;
    for (Diagnostic diagnostic : output.diagnostics) {
        const std::size_t line = diagnostic.position.line;
        const Token& place = line == 0 ? entry.name : tokens[line - 1];
        diagnostic.file = files_[place.file].path;
        diagnostic.position = place.position;
        variant.diagnostics.push_back(std::move(diagnostic));
    }
    if (output.bytes.empty()) return;
    std::shared_ptr<const Buffer> module(result, &output.bytes);
    if (std::get<StageInput>(input).options.debug) {
        module = std::make_shared<const Buffer>(with_debug_places(*module, tokens));
    }
    variant.stages.push_back({entry.stage, std::move(module)});
}

Buffer VariantCompiler::with_debug_places(const Buffer& module, Tokens tokens) const {
    std::map<std::uint32_t, std::uint32_t> numbers;
    std::vector<DebugFile> files;
    std::vector<DebugPlace> places;
    for (const Token& token : tokens) {
        const auto [number, is_new] = numbers.try_emplace(token.file, files.size());
        const SourceFile& file = files_[token.file];
        if (is_new) files.push_back({token.file == 0 ? file_name_ : file.path, file.text});
        places.push_back({number->second, token.position});
    }
    const ShaderView view = *ShaderView::open(module);
    return write_shader_code(view.stage(), with_real_places(view.code(), files, places),
                             view.reflection());
}

} // namespace galley::shader
