galley_layer(shader USES cook_interface documents)
add_subdirectory(compiler)
galley_code_hash(shader HOSTED shader_compiler)
