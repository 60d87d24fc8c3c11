# Processors for tests, and galley with them built in. Nothing here is for users.

add_library(galley_testbed STATIC game_types.cpp script.cpp testbed.cpp)
target_include_directories(galley_testbed PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(galley_testbed PUBLIC galley_builtin galley_cook_project)

add_executable(galley-testbed cli_main.cpp)
target_link_libraries(galley-testbed PRIVATE galley_testbed galley_cli)

add_executable(galley-testbed-worker worker_main.cpp)
target_link_libraries(galley-testbed-worker PRIVATE galley_testbed galley_cook_workers
                      galley_hosted)
add_dependencies(galley-testbed galley-testbed-worker)

foreach(target galley_testbed galley-testbed galley-testbed-worker)
    galley_compile_options(${target})
endforeach()
