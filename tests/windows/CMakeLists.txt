# Windows games under Wine, beside the tools of build/release, which cook, pack and serve for them.

add_subdirectory(../bundles bundles)
add_subdirectory(../compatibility compatibility)

add_custom_target(windows_tests)

# Wine takes longer to start than most tests take, so each program runs whole.
foreach(name core jobs data formats runtime scene bundles)
    add_dependencies(windows_tests ${name}_test)
    add_test(NAME windows.${name} COMMAND ${name}_test --gtest_brief=1)
    set_property(TEST windows.${name} PROPERTY TIMEOUT 600)
endforeach()

# The script tests look for all programs in one folder. There, each game is a call of Wine.
set(launchers ${CMAKE_CURRENT_BINARY_DIR}/bin)
file(MAKE_DIRECTORY ${launchers})
foreach(tool galley galley-testbed)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/build/release/bin/${tool} ${launchers}/${tool} SYMBOLIC)
endforeach()

add_executable(read_content ../packed/read_content.cpp)
add_executable(reload_game ../reload/game.cpp)
foreach(game read_content reload_game)
    galley_compile_options(${game})
    target_include_directories(${game} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${game} PRIVATE galley_runtime)
endforeach()

add_executable(c_caller ../embedding/c_caller.c)
galley_c_options(c_caller)
target_link_libraries(c_caller PRIVATE galley::c_shared)

foreach(game read_content reload_game read_release c_caller describe)
    add_dependencies(windows_tests ${game})
    set(call "exec ${CMAKE_CROSSCOMPILING_EMULATOR} '$<TARGET_FILE:${game}>' \"$@\"")
    file(GENERATE OUTPUT ${launchers}/${game} CONTENT "#!/bin/sh\n${call}\n"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endforeach()

# Runs tests/SCRIPT_test.py, or those of its classes that follow, as the test windows.NAME.
function(galley_windows_test name script)
    add_test(NAME windows.${name}
             COMMAND ${Python3_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/tests/${script}_test.py
                     --bin ${launchers} ${ARGN})
    set_property(TEST windows.${name} PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests)
endfunction()

galley_windows_test(c_api embedding/examples InC)
galley_windows_test(content packed/alike Loose GroupsOfEachKind)
galley_windows_test(games windows/games)
galley_windows_test(releases compatibility/releases Runtime)
galley_windows_test(reload reload/network -k a_device -k a_server_must_know -k a_wrong_token)
