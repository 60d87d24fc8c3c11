# A game that tests/support/content.py steers, for the tests of packs.

add_executable(read_content read_content.cpp)
galley_compile_options(read_content)
target_compile_options(read_content PRIVATE -O0)
target_link_libraries(read_content PRIVATE galley_runtime)

galley_script_tests(packed)
