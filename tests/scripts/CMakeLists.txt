# Tests of the repository itself. They need nothing built.

foreach(name includes type_names)
    add_test(NAME scripts.${name} COMMAND Python3::Interpreter -B
             ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
endforeach()

if(CMAKE_HOST_LINUX)
    foreach(name baseline environment)
        add_test(NAME scripts.${name} COMMAND Python3::Interpreter -B
                 ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
    endforeach()
endif()
