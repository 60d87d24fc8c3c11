# What each release wrote, which every later one must open; and what the sample cooks to.

add_executable(read_release read_release.cpp)
galley_compile_options(read_release)
target_compile_options(read_release PRIVATE -O0)
target_link_libraries(read_release PRIVATE galley_scene galley_test_support)

if(GALLEY_TOOLS)
    add_executable(list_handlers list_handlers.cpp)
    galley_compile_options(list_handlers)
    target_link_libraries(list_handlers PRIVATE galley_builtin)

    galley_script_tests(compatibility)
endif()
