galley_layer(shader_compiler USES shader jobs
             PRIVATE glslang::glslang glslang::glslang-default-resource-limits SPIRV-Tools-opt)
target_compile_definitions(galley_shader_compiler PRIVATE ENABLE_HLSL) # glslang's header asks
