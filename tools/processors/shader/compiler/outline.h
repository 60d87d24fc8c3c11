// What can be told of a preprocessed shader from its brackets alone: its functions, which of them
// are entry points, and which belong to another stage only.

#pragma once

#include "processors/shader/compiler/macros.h"

#include <galley/formats/shader.h>

namespace galley::shader {

/// A function that a stage starts in.
struct EntryPoint {
    ShaderStage stage = ShaderStage::vertex;
    Token name;
};

/// The functions that are defined outside of any structure or namespace.
class Outline {
public:
    /// `tokens` must outlive this.
    explicit Outline(Tokens tokens);

    /// The first bracket that has no partner. What follows it is then not outlined.
    [[nodiscard]] const std::optional<Fault>& unbalanced() const { return unbalanced_; }

    /// The name of the function `name`, where it is defined; or null.
    [[nodiscard]] const Token* function(std::string_view name) const;

    /// In the order of the text.
    [[nodiscard]] std::vector<std::string_view> function_names() const;

    /// One for each stage that has any, in the order of the stages. An attribute goes before
    /// `main`, which is of `main_stage`, and that before a customary name.
    [[nodiscard]] std::vector<EntryPoint> entry_points(std::optional<ShaderStage> main_stage,
                                                       std::vector<Fault>& faults) const;

    /// The text for `entries[chosen]`: without the functions that only the others reach, so that it
    /// is the same text while only they change. The last also gets those that none reaches.
    [[nodiscard]] std::vector<Token> text_for(std::span<const EntryPoint> entries,
                                              std::size_t chosen) const;

private:
    struct Function {
        Tokens all; ///< from its attributes to its closing brace
        std::size_t name = 0;

        [[nodiscard]] const Token& name_token() const { return all[name]; }
    };

    /// Marks the functions that `roots` mention, and so on.
    void reach(std::vector<Tokens> roots, std::vector<bool>& reached) const;

    Tokens tokens_;
    std::vector<Function> functions_;
    std::vector<Tokens> rest_; ///< what lies before each function, and after the last
    std::unordered_multimap<std::string_view, std::size_t> by_name_;
    std::optional<Fault> unbalanced_;
};

} // namespace galley::shader
