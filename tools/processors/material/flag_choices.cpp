#include "processors/material/flag_choices.h"

#include "processors/material/material_document.h"
#include "processors/material/parameter_buffer.h"

#include <galley/core/text.h>

#include <algorithm>
#include <bit>

namespace galley {
namespace {

using Options = std::map<std::string, ShaderOption, std::less<>>;

/// An enumeration may count, as in `LIGHTS 1 2 4`. Empty for what is neither word nor number.
std::string word_in(const DataNode& node) {
    return node.as_integer() ? concat(*node.as_integer())
                             : std::string(node.as_string().value_or(""));
}

Result<std::string> value_for(const ShaderOption& option, const DataNode& node) {
    if (option.values.empty()) {
        if (node.as_boolean()) return *node.as_boolean() ? "true" : "false";
        return Error{
            ErrorCode::invalid,
            concat("the flag '", option.name, "' takes true or false, not ", name_of(node.kind())),
            node.position()};
    }
    std::string word = word_in(node);
    if (std::ranges::count(option.values, word) != 0) return word;
    if (word.empty()) {
        return Error{ErrorCode::invalid,
                     concat('\'', option.name, "' is an enumeration: it takes a word such as \"",
                            option.values.back(), '"'),
                     node.position()};
    }
    const std::vector<std::string_view> known(option.values.begin(), option.values.end());
    return unknown_name(concat(option.name, " value"), word, known, node.position());
}

Result<void> choose(const Options& options, const DataNode::Member& entry, FlagChoices& choices) {
    const auto option = options.find(entry.key);
    if (option == options.end()) {
        std::vector<std::string_view> known;
        known.reserve(options.size());
        for (const auto& each : options) known.emplace_back(each.first);
        return unknown_name("flag", entry.key, known, entry.key_position);
    }
    GALLEY_LET(std::string value, value_for(option->second, entry.value));
    choices[entry.key] = std::move(value);
    return {};
}

Result<void> choose_as_written(const DataNode::Member& entry, FlagChoices& choices) {
    std::string word = word_in(entry.value);
    if (word.empty()) {
        GALLEY_LET(word, value_for({.name = entry.key}, entry.value));
    }
    choices[entry.key] = std::move(word);
    return {};
}

/// Whether any variant of `shader` agrees with `choices`, whatever the renderer then chooses.
bool has_variant(const ShaderView& shader, const FlagChoices& choices) {
    std::uint64_t mask = 0;
    std::uint64_t wanted = 0;
    for (const auto& [name, values, shift] : shader.options()) {
        const auto choice = choices.find(name);
        if (choice == choices.end()) continue;
        const std::uint64_t count = values.empty() ? 2 : values.size();
        const auto index = static_cast<std::uint64_t>(
            values.empty() ? choice->second == "true"
                           : std::ranges::find(values, choice->second) - values.begin());
        if (index == count) return false;
        mask |= (std::bit_ceil(count) - 1) << shift;
        wanted |= index << shift;
    }
    return std::ranges::any_of(shader.variants(),
                               [&](ShaderVariant each) { return (each.bits & mask) == wanted; });
}

} // namespace

Result<void> choose_flags(Context& context, std::span<const ShaderView> shaders,
                          std::span<const DataNode::Member> written, std::optional<bool> is_masked,
                          Position position, FlagChoices& choices) {
    Options options;
    for (const ShaderView& shader : shaders) {
        for (const ShaderOption& option : shader.options()) options.emplace(option.name, option);
    }
    const auto mask = options.find(alpha_mask_flag);
    if (is_masked && mask != options.end() && mask->second.values.empty())
        choices[mask->first] = *is_masked ? "true" : "false";

    bool is_sound = true;
    for (const DataNode::Member& entry : written) {
        is_sound &= passes(context, shaders.empty() ? choose_as_written(entry, choices)
                                                    : choose(options, entry, choices));
        position = entry.key_position;
    }
    if (!is_sound) return {}; // without the wrong ones, the choice is not the one that was meant
    for (const ShaderView& shader : shaders) {
        if (has_variant(shader, choices)) continue;
        std::string list;
        for (const auto& [name, value] : choices)
            list += concat(list.empty() ? "" : ", ", name, " = ", value);
        return Error{ErrorCode::invalid, concat("the shader excludes every variant with ", list),
                     position};
    }
    return {};
}

std::vector<MaterialFlag> flags_of(const FlagChoices& choices) {
    std::vector<MaterialFlag> flags;
    flags.reserve(choices.size());
    for (const auto& [name, value] : choices) flags.push_back({name, value});
    return flags;
}

} // namespace galley
