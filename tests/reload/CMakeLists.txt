# The real server, and a real game beside it.

if(NOT GALLEY_RELOAD)
    return()
endif()

add_executable(reload_game game.cpp)
galley_compile_options(reload_game)
target_include_directories(reload_game PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(reload_game PRIVATE galley_runtime)
add_dependencies(benchmarks reload_game)

foreach(name editing network ordering)
    add_test(NAME reload.${name}
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py
                     --bin $<TARGET_FILE_DIR:galley>)
endforeach()
