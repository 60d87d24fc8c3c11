galley_layer(font USES cook_interface texture_documents)
add_subdirectory(isolated)
galley_code_hash(font HOSTED isolated_font)
