# Galley inside someone else's engine: the examples, the C API, and builds with other compilers.

add_executable(c_caller c_caller.c)
galley_c_options(c_caller)
target_link_libraries(c_caller PRIVATE galley::c)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "_test\\.py$" "" name ${script})
    add_test(NAME embedding.${name}
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}
                     --bin $<TARGET_FILE_DIR:galley> --corpus ${GALLEY_CORPUS})
    set_property(TEST embedding.${name} PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests
                 CC=${CMAKE_C_COMPILER})
endforeach()
set_property(TEST embedding.builds PROPERTY COST 1000) # the longest with a cold cache: start it first
