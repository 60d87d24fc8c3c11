# A game that tests/support/content.py steers, for the tests of packs.

add_executable(read_content read_content.cpp)
galley_compile_options(read_content)
target_compile_options(read_content PRIVATE -O0)
target_link_libraries(read_content PRIVATE galley_runtime)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "_test\\.py$" "" name ${script})
    add_test(NAME packed.${name}
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}
                     --bin $<TARGET_FILE_DIR:galley>)
    set_tests_properties(packed.${name} PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests)
endforeach()
