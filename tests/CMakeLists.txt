# Tests that drive the built program.

# Makes each NAME_test.py of the current folder, which uses support/galley.py, the test GROUP.NAME.
function(galley_script_tests group)
    file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
    foreach(script IN LISTS scripts)
        string(REGEX REPLACE "_test\\.py$" "" name ${script})
        add_test(NAME ${group}.${name}
                 COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}
                         --bin $<TARGET_FILE_DIR:galley> --corpus ${GALLEY_CORPUS})
        set_property(TEST ${group}.${name} PROPERTY ENVIRONMENT
                     PYTHONPATH=${PROJECT_SOURCE_DIR}/tests CC=${CMAKE_C_COMPILER})
    endforeach()
endfunction()

foreach(folder testbed incremental gpu render bundles packed patch embedding reload
               extensions package editor services compatibility)
    add_subdirectory(${folder})
endforeach()
galley_script_tests(cli)
