galley_layer(shader_compiler USES shader jobs PRIVATE glslang::glslang SPIRV-Tools-opt)
