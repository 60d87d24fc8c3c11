galley_layer(font USES cook_interface texture_documents)
set_source_files_properties(font_processor.cpp PROPERTIES COMPILE_DEFINITIONS
    "GALLEY_FONT_LIBRARIES=\"FreeType ${FREETYPE_VERSION_STRING}\"")
add_subdirectory(isolated)
galley_code_hash(font HOSTED isolated_font)
