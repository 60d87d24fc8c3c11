# Libraries that extend the cooker. docs/cmake.md describes these functions.

# For a function that has parsed its arguments with the prefix `arg`.
function(galley_check_arguments function)
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        list(GET arg_UNPARSED_ARGUMENTS 0 word)
        message(FATAL_ERROR "${function} does not take '${word}'")
    endif()
endfunction()

function(galley_add_extension name kind folder)
    if(NOT ARGN)
        message(FATAL_ERROR "The library '${name}' needs SOURCES")
    endif()
    add_library(${name} ${kind} ${ARGN})
    set(not_c ${ARGN})
    list(FILTER not_c EXCLUDE REGEX "\\.[ch]$")
    if(not_c)
        target_link_libraries(${name} PRIVATE Galley::extension)
    else()
        target_link_libraries(${name} PRIVATE Galley::extension_abi)
    endif()
    # Otherwise two libraries in one process may share the descriptors of unrelated types.
    set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden C_VISIBILITY_PRESET hidden
                          VISIBILITY_INLINES_HIDDEN ON PREFIX "")
    if(CMAKE_SYSTEM_NAME STREQUAL Linux)
        target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
    endif()
    if(folder)
        # A copy, which each build tree renews, since they all share the folder.
        get_filename_component(folder ${folder} ABSOLUTE)
        add_custom_target(${name}_in_place ALL VERBATIM
                          COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
                          COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:${name}>
                                  ${folder})
        set_property(TARGET ${name} PROPERTY GALLEY_FOLDER ${folder})
        set_property(GLOBAL APPEND PROPERTY GALLEY_PLACED_LIBRARIES ${name})
        galley_order_cooks_after_libraries()
    endif()
endfunction()

# galley_add_plugin(NAME SOURCES files... [FOLDER dir])
function(galley_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" FOLDER SOURCES)
    galley_check_arguments(galley_add_plugin)
    galley_add_extension(${name} MODULE "${arg_FOLDER}" ${arg_SOURCES})
endfunction()

# galley_add_module(NAME SOURCES files... [FOLDER dir] [USES modules...])
function(galley_add_module name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" FOLDER "SOURCES;USES")
    galley_check_arguments(galley_add_module)
    galley_add_extension(${name} SHARED "${arg_FOLDER}" ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_USES})
    if(arg_USES AND CMAKE_SYSTEM_NAME STREQUAL Linux) # it calls nothing in them
        target_link_options(${name} PRIVATE LINKER:--no-as-needed)
        # The copy in FOLDER loads the copies beside it, so that no module is met in two places.
        set_property(TARGET ${name} APPEND PROPERTY BUILD_RPATH $ORIGIN)
    endif()
endfunction()
