# Tests that drive the built program.

add_subdirectory(testbed)
add_subdirectory(incremental)

# galley_cli_test(NAME...) registers each NAME_test.py, which uses support/galley.py, as cli.NAME.
function(galley_cli_test)
    foreach(name IN LISTS ARGN)
        add_test(NAME cli.${name}
                 COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py
                         --bin $<TARGET_FILE_DIR:galley> --corpus ${GALLEY_CORPUS})
    endforeach()
endfunction()

galley_cli_test(art_folder commands damage export inputs kill mv names partial running)
galley_cli_test(astc images models texture_documents textures)
galley_cli_test(cache claims queries references verify)
galley_cli_test(data fmt schema)
galley_cli_test(syngine)
