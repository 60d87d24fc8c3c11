#include "processors/shader/shader_settings.h"

namespace galley {

void describe(EnumType<ShaderLanguage>& type) {
    using enum ShaderLanguage;
    type.name("ShaderLanguage")
        .value("auto", automatic, "By the extension, or else GLSL if there is a #version.")
        .value("hlsl", hlsl)
        .value("glsl", glsl);
}

void describe(EnumType<ShaderOptimization>& type) {
    using enum ShaderOptimization;
    type.name("ShaderOptimization")
        .value("none", none, "Only what it takes to make HLSL valid for Vulkan.")
        .value("speed", speed)
        .value("size", size);
}

void describe(EnumType<ShaderEnvironment>& type) {
    using enum ShaderEnvironment;
    type.name("ShaderEnvironment")
        .value("vulkan1.0", vulkan1_0)
        .value("vulkan1.1", vulkan1_1)
        .value("vulkan1.2", vulkan1_2)
        .value("vulkan1.3", vulkan1_3);
}

void describe(StructType<EntryPoints>& type) {
    type.name("EntryPoints")
        .field("vertex", &EntryPoints::vertex, "The vertex shader's function.")
        .field("hull", &EntryPoints::hull, "The hull or tessellation control shader's.")
        .field("domain", &EntryPoints::domain, "The domain or tessellation evaluation shader's.")
        .field("geometry", &EntryPoints::geometry, "The geometry shader's.")
        .field("pixel", &EntryPoints::pixel, "The pixel shader's.")
        .field("compute", &EntryPoints::compute, "The compute shader's.")
        .field("task", &EntryPoints::task, "The task shader's.")
        .field("mesh", &EntryPoints::mesh, "The mesh shader's.");
}

void describe(StructType<RegisterShifts>& type) {
    type.name("RegisterShifts")
        .field("b", &RegisterShifts::b, "For constant buffers.")
        .field("t", &RegisterShifts::t, "For textures and buffers that are only read.")
        .field("s", &RegisterShifts::s, "For samplers.")
        .field("u", &RegisterShifts::u, "For textures and buffers that are written.");
}

void describe(StructType<ShaderSettings>& type) {
    type.name("ShaderSettings")
        .field("language", &ShaderSettings::language, "What the source is written in.")
        .field("entry", &ShaderSettings::entry,
               "The functions that stages start in. If any is set, no others are looked for.")
        .field("defines", &ShaderSettings::defines, "Macros, each as NAME or NAME=text.")
        .field("include_paths", &ShaderSettings::include_paths,
               "Folders to look for includes in, after the including file's own.")
        .field("flags", &ShaderSettings::flags, "Macros that each double the variants.")
        .field("enums", &ShaderSettings::enums,
               "Enumerations, each as its name and then its values: \"QUALITY LOW HIGH\".")
        .field("exclude", &ShaderSettings::exclude,
               "Combinations that are not compiled, such as \"FOG !SKINNED QUALITY=LOW\".")
        .field("debug", &ShaderSettings::debug,
               "Whether the code keeps names, lines and source text for a debugger.")
        .field("optimize", &ShaderSettings::optimize, "What the optimiser aims for.")
        .field("environment", &ShaderSettings::environment,
               "The oldest API that must take the code.")
        .field("shift", &ShaderSettings::shift,
               "What is added to the number of an HLSL register to make its binding.")
        .field("half_types", &ShaderSettings::half_types,
               "Whether HLSL's half and min16 types have 16 bits, and not 32.")
        .field("preload", &ShaderSettings::preload,
               "With up to this many variants, the code loads with the shader; else on demand.")
        .field("compile", &ShaderSettings::compile,
               "If false, the source is not looked at, and no pack has the shader.");
}

SettingsSection shader_section() {
    return {"shader", &type_of<ShaderSettings>()};
}

std::string shader_libraries() {
    return GALLEY_SHADER_LIBRARIES;
}

} // namespace galley
