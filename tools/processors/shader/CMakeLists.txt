galley_layer(shader USES cook_interface documents)
add_subdirectory(compiler)
galley_code_hash(shader HOSTED shader_compiler)

pkg_check_modules(spirv_tools REQUIRED SPIRV-Tools) # its CMake package has no version
set_property(SOURCE shader_settings.cpp PROPERTY COMPILE_DEFINITIONS
             GALLEY_SHADER_LIBRARIES="glslang ${glslang_VERSION}, SPIRV-Tools ${spirv_tools_VERSION}")
