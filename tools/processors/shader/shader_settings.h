#pragma once

#include "cook/interface/handler.h"

#include <galley/data/type.h>

namespace galley {

/// What a shader is written in.
enum class ShaderLanguage : std::uint8_t { automatic, hlsl, glsl };

/// What the optimiser aims for.
enum class ShaderOptimization : std::uint8_t { none, speed, size };

/// The oldest API that must take the code.
enum class ShaderEnvironment : std::uint8_t { vulkan1_0, vulkan1_1, vulkan1_2, vulkan1_3 };

/// For each stage, the function that it starts in; empty to go by the source.
struct EntryPoints {
    std::string vertex = {}, hull = {}, domain = {}, geometry = {}, pixel = {}, compute = {};
    std::string task = {}, mesh = {};
};

/// What is added to the number of an HLSL register to make its binding.
struct RegisterShifts {
    std::uint16_t b = 0;
    std::uint16_t t = 100;
    std::uint16_t s = 300;
    std::uint16_t u = 400;
};

/// The section `shader` of rules and sidecars.
struct ShaderSettings {
    ShaderLanguage language = ShaderLanguage::automatic;
    EntryPoints entry = {};
    std::vector<std::string> defines = {};       ///< `NAME` or `NAME=text`
    std::vector<std::string> include_paths = {}; ///< folders
    std::vector<std::string> flags = {};         ///< `FOG`
    std::vector<std::string> enums = {};         ///< `QUALITY LOW HIGH`
    std::vector<std::string> exclude = {};       ///< `FOG !SKINNED QUALITY=LOW`
    bool debug = false;
    ShaderOptimization optimize = ShaderOptimization::speed;
    ShaderEnvironment environment = ShaderEnvironment::vulkan1_2;
    RegisterShifts shift = {};
    bool half_types = false;
    std::uint32_t preload = 16;
    bool compile = true;
};

/// The words and keys by which documents know these types.
void describe(EnumType<ShaderLanguage>& type);
void describe(EnumType<ShaderOptimization>& type);
void describe(EnumType<ShaderEnvironment>& type);
void describe(StructType<EntryPoints>& type);
void describe(StructType<RegisterShifts>& type);
void describe(StructType<ShaderSettings>& type);

/// For `Handler::settings` of any handler that compiles shaders.
[[nodiscard]] SettingsSection shader_section();

/// For `Handler::libraries` of the same: the versions of the compiler and the optimiser.
[[nodiscard]] std::string shader_libraries();

} // namespace galley
