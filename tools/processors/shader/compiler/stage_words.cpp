#include "processors/shader/compiler/stage_words.h"

#include <galley/core/text.h>

namespace galley::shader {
namespace {

/// In the order of `ShaderStage`, whose own names count too.
constexpr std::string_view other_names[shader_stage_count][4] = {{"vs", "vert"},
                                                                 {"hs", "tesc", "tesscontrol"},
                                                                 {"ds", "tese", "tesseval"},
                                                                 {"gs", "geom"},
                                                                 {"ps", "fs", "frag", "fragment"},
                                                                 {"cs", "comp"},
                                                                 {"as", "amplification"},
                                                                 {"ms"},
                                                                 {"rgen", "raygeneration"},
                                                                 {"rint"},
                                                                 {"rahit", "anyhit"},
                                                                 {"rchit", "closesthit"},
                                                                 {"rmiss"},
                                                                 {"rcall"}};

bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

/// `ToneMapHDRCS_8` has `Tone`, `Map` and `HDRCS`; `PSBlur` has `PS` and `Blur`.
std::vector<std::string> words_of(std::string_view name) {
    std::vector<std::string> words(1);
    for (std::size_t i = 0; i < name.size(); ++i) {
        const bool is_letter = is_upper(name[i]) || is_lower(name[i]);
        const bool is_hump = is_upper(name[i]) && ((i > 0 && is_lower(name[i - 1])) ||
                                                   (i + 1 < name.size() && is_lower(name[i + 1])));
        if ((!is_letter || is_hump) && !words.back().empty()) words.emplace_back();
        if (is_letter) words.back() += name[i];
    }
    return words;
}

/// In a file's name, "mesh", "MS" or "hull" more often mean something else.
bool is_unmistakable(ShaderStage stage) {
    return stage == ShaderStage::vertex || stage == ShaderStage::pixel ||
           stage == ShaderStage::compute || stage == ShaderStage::geometry;
}

} // namespace

std::optional<ShaderStage> stage_named(std::string_view word) {
    for (std::size_t i = 0; i < shader_stage_count && !word.empty(); ++i) {
        const auto stage = static_cast<ShaderStage>(i);
        if (word == name_of(stage)) return stage;
        for (const std::string_view name : other_names[i]) {
            if (word == name) return stage;
        }
    }
    return std::nullopt;
}

std::optional<ShaderStage> stage_of_extension(std::string_view file_name) {
    const std::size_t dot = file_name.rfind('.');
    if (dot == file_name.npos) return std::nullopt;
    return stage_named(ascii_lower(file_name.substr(dot + 1)));
}

std::optional<ShaderStage> stage_of_file(std::string_view file_name) {
    const std::string_view stem = file_name.substr(0, file_name.rfind('.'));
    if (const auto stage = stage_of_extension(file_name)) return stage;
    if (const auto stage = stage_of_extension(stem)) return stage;
    std::optional<ShaderStage> by_letters, by_word;
    for (const std::string& word : words_of(stem)) {
        const bool is_capitals = word.size() > 2 && is_upper(word.back());
        const std::string lower = ascii_lower(word);
        if (lower.size() == 2 || (is_capitals && word.back() == 'S')) {
            const auto stage = stage_named(lower.substr(lower.size() - 2));
            if (stage && *stage <= ShaderStage::compute) by_letters = stage;
        } else if (const auto stage = stage_named(lower); stage && is_unmistakable(*stage)) {
            by_word = stage;
        }
    }
    return by_letters ? by_letters : by_word;
}

std::optional<ShaderStage> stage_of_function(std::string_view name) {
    std::string word = ascii_lower(name);
    if (name == "VS" || name == "PS" || name == "CS" || name == "vert" || name == "frag") {
        return stage_named(word);
    }
    std::erase(word, '_');
    if (word.starts_with("main")) return stage_named(word.substr(4));
    if (word.ends_with("main")) return stage_named(word.substr(0, word.size() - 4));
    return std::nullopt;
}

} // namespace galley::shader
