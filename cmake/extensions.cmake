# Libraries that extend the cooker. docs/cmake.md describes these functions.

function(galley_add_extension name kind folder)
    add_library(${name} ${kind} ${ARGN})
    target_link_libraries(${name} PRIVATE galley::extension)
    # Otherwise two libraries in one process may share the descriptors of unrelated types.
    set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
                          C_VISIBILITY_PRESET hidden PREFIX "")
    if(CMAKE_SYSTEM_NAME STREQUAL Linux)
        target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
    endif()
    if(folder)
        # A copy, which each build tree renews, since they all share the folder.
        cmake_path(ABSOLUTE_PATH folder)
        add_custom_target(${name}_in_place ALL VERBATIM
                          COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
                          COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:${name}> ${folder})
    endif()
endfunction()

# galley_add_plugin(NAME SOURCES files... [FOLDER dir])
function(galley_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" FOLDER SOURCES)
    galley_add_extension(${name} MODULE "${arg_FOLDER}" ${arg_SOURCES})
endfunction()

# galley_add_module(NAME SOURCES files... [FOLDER dir] [USES modules...])
function(galley_add_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" FOLDER "SOURCES;USES")
    galley_add_extension(${name} SHARED "${arg_FOLDER}" ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_USES})
    if(arg_USES AND CMAKE_SYSTEM_NAME STREQUAL Linux) # it calls nothing in them
        target_link_options(${name} PRIVATE LINKER:--no-as-needed)
    endif()
endfunction()
