#pragma once

#include <galley/formats/shader.h>

#include <map>

namespace galley::shader {

/// What all the stages and variants of a shader declare, together.
class ShaderInterface {
public:
    /// `modules` are outputs of `compile_stage`. A resource whose binding is open gets the lowest
    /// that is free in its set, in the order of the names, and has it in every module.
    explicit ShaderInterface(std::span<const ShaderView> modules);

    /// For the index.
    [[nodiscard]] const ShaderReflection& merged() const { return merged_; }

    /// The payload for one of the modules: with its real bindings, and reflecting only what it
    /// uses.
    [[nodiscard]] Buffer finish(const ShaderView& module) const;

private:
    [[nodiscard]] std::uint32_t number_of(const ShaderBinding& binding) const;

    ShaderReflection merged_;
    std::map<std::pair<std::uint32_t, std::string>, std::uint32_t> chosen_; ///< by set and name
};

} // namespace galley::shader
