#include "processors/shader/compiler/outline.h"

#include "processors/shader/compiler/stage_words.h"

#include <galley/core/text.h>

#include <algorithm>

namespace galley::shader {
namespace {

constexpr std::string_view openers = "([{", closers = ")]}";

std::size_t bracket_in(std::string_view brackets, const Token& token) {
    const bool is_single = token.kind == Token::Kind::symbol && token.text.size() == 1;
    return is_single ? brackets.find(token.text[0]) : brackets.npos;
}

std::string_view unquoted(const Token& token) {
    const bool is_quoted = token.kind == Token::Kind::string;
    return is_quoted ? token.text.substr(1, token.text.size() - 2) : token.text;
}

/// Where the name is in `head`, if that is the head of a function's definition. Before the name
/// stands its type; after the parameters, nothing but a semantic or attributes.
std::optional<std::size_t> function_name_in(Tokens head) {
    int depth = 0;
    for (std::size_t i = 0; i < head.size(); ++i) {
        if (depth == 0 && (head[i] == "=" || head[i] == ":" || head[i] == "::")) break;
        if (depth == 0 && head[i] == "(" && i >= 2 && head[i - 1].kind == Token::Kind::word &&
            head[i - 1] != "layout" && !head[i - 1].text.starts_with("spirv_")) {
            return i - 1;
        }
        depth += (bracket_in(openers, head[i]) != openers.npos) -
                 (bracket_in(closers, head[i]) != closers.npos);
    }
    return std::nullopt;
}

/// `[shader("...")]`.
bool starts_with_stage_attribute(Tokens tokens) {
    return tokens.size() > 4 && tokens[0] == "[" && tokens[1] == "shader" && tokens[2] == "(" &&
           tokens[4] == ")";
}

enum class Claim : std::uint8_t { custom, main, attribute };

struct Candidate {
    EntryPoint entry;
    Claim claim = Claim::custom;
};

/// `head` ends with the function's name.
std::optional<Candidate> candidate_of(Tokens head, std::optional<ShaderStage> main_stage,
                                      std::vector<Fault>& faults) {
    const Token& name = head.back();
    for (std::size_t i = 0; i < head.size(); ++i) {
        if (!starts_with_stage_attribute(head.subspan(i))) continue;
        const Token& word = head[i + 3];
        if (const auto stage = stage_named(ascii_lower(unquoted(word)))) {
            return Candidate{{*stage, name}, Claim::attribute};
        }
        faults.push_back(
            {word, concat(word.text, " is no stage, as \"vertex\" and \"pixel\" are")});
    }
    if (name == "main") {
        const bool has_threads = std::ranges::count(head, "numthreads", &Token::text) != 0;
        if (!main_stage && has_threads) main_stage = ShaderStage::compute;
        if (main_stage) return Candidate{{*main_stage, name}, Claim::main};
    }
    if (const auto stage = stage_of_function(name.text)) return Candidate{{*stage, name}};
    return std::nullopt;
}

} // namespace

Outline::Outline(Tokens tokens) : tokens_(tokens) {
    std::vector<std::size_t> open;
    std::size_t start = 0, rest = 0; // of the declaration, and of what follows the last function
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const Token& token = tokens[i];
        if (bracket_in(openers, token) != openers.npos) open.push_back(i);
        if (open.empty() && (token == ";" || token.kind == Token::Kind::directive)) start = i + 1;
        const std::size_t kind = bracket_in(closers, token);
        if (kind == closers.npos) continue;
        if (open.empty() || (tokens[open.back()] == "{" && token != "}")) {
            unbalanced_ = {token, concat("this '", token.text, "' closes nothing")};
            return;
        }
        const std::size_t opening = open.back();
        if (bracket_in(openers, tokens[opening]) != kind) break;
        open.pop_back();
        if (!open.empty() || token != "}") continue;
        if (const auto name = function_name_in(tokens.subspan(start, opening - start))) {
            by_name_.emplace(tokens[start + *name].text, functions_.size());
            functions_.push_back({tokens.subspan(start, i + 1 - start), *name});
            rest_.push_back(tokens.subspan(rest, start - rest));
            rest = i + 1;
        }
        start = i + 1;
    }
    rest_.push_back(tokens.subspan(rest));
    if (!open.empty()) {
        const Token& bracket = tokens[open.back()];
        unbalanced_ = {bracket, concat("this '", bracket.text, "' is never closed")};
    }
}

const Token* Outline::function(std::string_view name) const {
    const auto is_it = [&](const Function& function) { return function.name_token() == name; };
    const auto found = std::ranges::find_if(functions_, is_it);
    return found == functions_.end() ? nullptr : &found->name_token();
}

std::vector<std::string_view> Outline::function_names() const {
    std::vector<std::string_view> names;
    names.reserve(functions_.size());
    for (const Function& function : functions_) names.push_back(function.name_token().text);
    return names;
}

std::vector<EntryPoint> Outline::entry_points(std::optional<ShaderStage> main_stage,
                                              std::vector<Fault>& faults) const {
    std::array<std::vector<Candidate>, shader_stage_count> by_stage;
    for (const Function& function : functions_) {
        const auto found = candidate_of(function.all.first(function.name + 1), main_stage, faults);
        if (found) by_stage[static_cast<std::size_t>(found->entry.stage)].push_back(*found);
    }
    std::vector<EntryPoint> entries;
    for (std::vector<Candidate>& candidates : by_stage) {
        // Beside `main`, a function with a name as short as `vert` is only a function.
        std::erase_if(candidates, [&](const Candidate& one) {
            return one.claim == Claim::custom && main_stage && function("main") != nullptr &&
                   stage_named(ascii_lower(one.entry.name.text));
        });
        if (candidates.empty()) continue;
        const Candidate& best = *std::ranges::max_element(candidates, {}, &Candidate::claim);
        entries.push_back(best.entry);
        for (const auto& [rival, claim] : candidates) {
            if (claim != best.claim || rival.name == best.entry.name.text) continue;
            const std::string_view stage = name_of(rival.stage);
            faults.push_back({rival.name, concat("'", best.entry.name.text, "' and '",
                                                 rival.name.text, "' are both ", stage,
                                                 " entry points; choose one with shader.entry.",
                                                 stage, ", or make them variants")});
        }
    }
    return entries;
}

void Outline::reach(std::vector<Tokens> roots, std::vector<bool>& reached) const {
    while (!roots.empty()) {
        const Tokens text = roots.back();
        roots.pop_back();
        for (const Token& token : text) {
            if (token.kind != Token::Kind::word && token.kind != Token::Kind::string) continue;
            const auto [first, last] = by_name_.equal_range(unquoted(token));
            for (auto named = first; named != last; ++named) {
                if (reached[named->second]) continue;
                reached[named->second] = true;
                roots.push_back(functions_[named->second].all);
            }
        }
    }
}

std::vector<Token> Outline::text_for(std::span<const EntryPoint> entries,
                                     std::size_t chosen) const {
    if (entries.size() == 1) return {tokens_.begin(), tokens_.end()};
    std::vector<Tokens> roots = rest_;
    roots.emplace_back(&entries[chosen].name, 1);
    if (chosen + 1 == entries.size()) {
        std::vector<bool> is_used(functions_.size());
        for (const EntryPoint& entry : entries) reach({Tokens(&entry.name, 1)}, is_used);
        for (std::size_t i = 0; i < functions_.size(); ++i) {
            if (!is_used[i]) roots.push_back(functions_[i].all);
        }
    }
    std::vector<bool> is_kept(functions_.size());
    reach(std::move(roots), is_kept);
    std::vector<Token> text;
    for (std::size_t i = 0; i < rest_.size(); ++i) {
        text.insert(text.end(), rest_[i].begin(), rest_[i].end());
        if (i == functions_.size() || !is_kept[i]) continue;
        text.insert(text.end(), functions_[i].all.begin(), functions_[i].all.end());
    }
    return text;
}

} // namespace galley::shader
