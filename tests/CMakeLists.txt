# Tests that drive the built program.

foreach(folder testbed incremental gpu gpu_material bundles packed patch embedding reload)
    add_subdirectory(${folder})
endforeach()

# Each NAME_test.py, which uses support/galley.py, is the test cli.NAME.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "_test\\.py$" "" name ${script})
    add_test(NAME cli.${name}
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}
                     --bin $<TARGET_FILE_DIR:galley> --corpus ${GALLEY_CORPUS})
endforeach()
