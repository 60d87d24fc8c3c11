# The real server, and a real game beside it.

if(NOT GALLEY_RELOAD)
    return()
endif()

add_executable(reload_game game.cpp)
galley_compile_options(reload_game)
target_include_directories(reload_game PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(reload_game PRIVATE galley_runtime)
add_dependencies(benchmarks reload_game)

galley_script_tests(reload)
