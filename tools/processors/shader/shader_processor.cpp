#include "processors/shader/shader_processor.h"

#include "processors/shader/shader_settings.h"
#include "processors/shader/shader_tokens.h"

#include <galley/formats/shader.h>

#include <algorithm>

namespace galley {

extern const std::string_view shader_code_hash;

namespace {

using shader::Token;
using shader::Tokens;

Result<std::vector<WrittenPath>> list_includes(const SourceToList& source) {
    GALLEY_LET(const std::string text, shader::decode_shader(source.bytes));
    const shader::TokenizedText file = shader::tokenize(text);
    std::vector<WrittenPath> paths;
    for (Tokens rest = file.tokens; !rest.empty();) {
        const Tokens line = shader::first_line(rest);
        rest = rest.subspan(line.size());
        if (line.size() < 3 || line[0] != "#" || line[1] != "include") continue;
        if (const std::optional<std::string> name = shader::included_name(line.subspan(2))) {
            paths.push_back({*name, {line[2].position.line, line[2].position.column + 1}, *name});
        }
    }
    return paths;
}

/// Of a file's head, which may end within a character.
shader::TokenizedText tokens_of_head(Bytes head) {
    const Result<std::string> text = shader::decode_shader(head);
    return shader::tokenize(text && text->find('\0') == text->npos ? *text : std::string());
}

/// Other engines' meshes, compositions and tasks have these extensions too.
bool looks_like_shader(Bytes head) {
    const shader::TokenizedText file = tokens_of_head(head);
    const auto is_telling = [](const Token& a, const Token& b) {
        return (a == "#" && (b == "version" || b == "include")) || (a == "main" && b == "(") ||
               (a == "[" && b == "numthreads");
    };
    return std::ranges::adjacent_find(file.tokens, is_telling) != file.tokens.end();
}

/// Whether the statement that `tokens` start with is GLSL that OpenGL takes and Vulkan does not.
bool is_for_opengl(Tokens tokens) {
    if (tokens[0] == "varying" || tokens[0] == "attribute") return true;
    if (tokens.size() < 3 || (tokens[0] != "uniform" && tokens[0] != "in" && tokens[0] != "out")) {
        return false;
    }
    const std::string_view type = tokens[1].text;
    return type.find("vec") < 2 || type.starts_with("mat") || type.starts_with("sampler") ||
           type.ends_with("highp") || type == "mediump" || type == "lowp";
}

bool is_foreign(Bytes head) {
    constexpr std::string_view marks[] = {"Packages/com.unity", "UnityCG.cginc", "\"/Engine/"};
    const shader::TokenizedText file = tokens_of_head(head);
    int depth = 0;
    for (std::size_t i = 0; i < file.tokens.size(); ++i) {
        const Tokens rest = Tokens(file.tokens).subspan(i);
        const Token& token = rest[0];
        const auto has = [&](std::string_view mark) { return token.text.find(mark) != mark.npos; };
        if (token.kind == Token::Kind::string && std::ranges::any_of(marks, has)) return true;
        if (token == "gl_FragColor" || token == "gl_FragData") return true;
        if (token == "#" && rest.size() > 1 && rest[1] == "[") return true; // Godot's sections
        depth += (token == "(" || token == "{") - (token == ")" || token == "}");
        const bool follows_layout = i > 0 && file.tokens[i - 1] == ")";
        if (depth == 0 && token.starts_line && !follows_layout && is_for_opengl(rest)) return true;
    }
    return false;
}

} // namespace

Handler shader_handler() {
    // Includes are support files and no assets. They are claimed so that their paths can be listed.
    return {.name = "shader",
            .code_hash = shader_code_hash,
            .libraries = shader_libraries(),
            .extensions = {"hlsl", "glsl"},
            .shared_extensions = {"hlsli", "glsli", "inc"},
            .claims = [](Bytes head) { return !tokens_of_head(head).tokens.empty(); },
            .settings = {shader_section()},
            .types = {ShaderView::type()},
            .isolated = true,
            .takes_empty_source = true,
            .shares_equal_outputs = true,
            .no_output_means = "it has no entry point, so it is an include",
            .is_foreign = is_foreign,
            .list_paths = list_includes};
}

Handler shader_stage_handler() {
    Handler handler = shader_handler();
    handler.name = "shader_stage";
    handler.extensions = {"vert", "tesc",  "tese",  "frag",  "rgen",
                          "rint", "rahit", "rchit", "rmiss", "rcall"};
    handler.shared_extensions = {"comp", "geom", "mesh", "task"};
    handler.claims = looks_like_shader;
    handler.keeps_extension = true;
    handler.takes_empty_source = false;
    return handler;
}

} // namespace galley
