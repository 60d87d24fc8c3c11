# Tests of the repository itself. They need nothing built.

add_test(NAME scripts.includes COMMAND Python3::Interpreter -B
         ${CMAKE_CURRENT_SOURCE_DIR}/includes_test.py)

if(CMAKE_HOST_LINUX)
    add_test(NAME scripts.environment COMMAND Python3::Interpreter -B
             ${CMAKE_CURRENT_SOURCE_DIR}/environment_test.py)
endif()
