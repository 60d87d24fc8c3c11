# Cooking as part of a game's build, and packing as part of its installation. See docs/cmake.md.

set(GALLEY_VARIANT client CACHE STRING "Whose content galley_add_content cooks: client or server")
set_property(CACHE GALLEY_VARIANT PROPERTY STRINGS client server)
set(GALLEY_TARGET desktop CACHE STRING "What galley_add_content cooks for, such as mobile")
set(GALLEY_PROGRAM "" CACHE FILEPATH "The galley that cooks; by default the SDK's, or that in PATH")

# The functions run in the game's folders, which see none of our variables.
set_property(GLOBAL PROPERTY GALLEY_SOURCES_VERSION
             ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_property(GLOBAL PROPERTY GALLEY_SDK_PROGRAM ${GALLEY_SDK_PROGRAM})
set_property(GLOBAL PROPERTY GALLEY_BUILDS_PROGRAM ${GALLEY_TOOLS})

# A game refuses what another version has cooked, so it is better told now.
function(galley_check_program program)
    get_property(wanted GLOBAL PROPERTY GALLEY_SOURCES_VERSION)
    execute_process(COMMAND ${program} --version RESULT_VARIABLE status OUTPUT_VARIABLE said
                    ERROR_VARIABLE complaint OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${program} does not run (${status}). Set GALLEY_PROGRAM to the path "
                            "of a galley that does.\n${complaint}")
    elseif(NOT said MATCHES "^galley ([0-9]+\\.[0-9]+)" OR NOT CMAKE_MATCH_1 VERSION_EQUAL wanted)
        message(FATAL_ERROR "The game is built with Galley ${wanted}, but ${program} is '${said}'. "
                            "Set GALLEY_PROGRAM to the path of a galley ${wanted}.")
    endif()
endfunction()

# Sets `result` to the cooker's path, which may be a generator expression.
function(galley_find_program result)
    get_property(is_built GLOBAL PROPERTY GALLEY_BUILDS_PROGRAM)
    get_property(of_sdk GLOBAL PROPERTY GALLEY_SDK_PROGRAM)
    if(GALLEY_PROGRAM)
        set(found ${GALLEY_PROGRAM})
    elseif(is_built AND NOT CMAKE_CROSSCOMPILING)
        set(${result} $<TARGET_FILE:galley> PARENT_SCOPE)
        return()
    elseif(of_sdk)
        set(found ${of_sdk})
    else()
        # Remembered, since the build may configure again under another PATH.
        find_program(GALLEY_PROGRAM_IN_PATH galley NO_CMAKE_FIND_ROOT_PATH)
        mark_as_advanced(GALLEY_PROGRAM_IN_PATH)
        set(found ${GALLEY_PROGRAM_IN_PATH})
    endif()
    if(NOT found)
        message(FATAL_ERROR "galley_add_content needs the program galley, and there is none. "
                            "Unpack Galley's archive (./dev package makes it), and either put its "
                            "bin folder in PATH or pass -DGALLEY_PROGRAM=/path/to/bin/galley.")
    endif()
    galley_check_program(${found})
    set(${result} ${found} PARENT_SCOPE)
endfunction()

# A library whose FOLDER lies in a project, or is that of one of its modules, is there before that
# project cooks or packs. Either may be declared first, so both call this.
function(galley_order_cooks_after_libraries)
    get_property(libraries GLOBAL PROPERTY GALLEY_PLACED_LIBRARIES)
    get_property(cooks GLOBAL PROPERTY GALLEY_COOKS)
    foreach(cook IN LISTS cooks)
        get_property(project TARGET ${cook} PROPERTY GALLEY_PROJECT)
        get_property(module_folders TARGET ${cook} PROPERTY GALLEY_MODULE_FOLDERS)
        set_target_properties(${cook} PROPERTIES GALLEY_LIBRARIES "" GALLEY_FOLDERS "")
        foreach(library IN LISTS libraries)
            get_property(folder TARGET ${library} PROPERTY GALLEY_FOLDER)
            cmake_path(IS_PREFIX project ${folder} NORMALIZE is_inside)
            if(is_inside OR folder IN_LIST module_folders)
                add_dependencies(${cook} ${library}_in_place)
                set_property(TARGET ${cook} APPEND PROPERTY GALLEY_LIBRARIES
                             $<TARGET_FILE:${library}>)
                set_property(TARGET ${cook} APPEND PROPERTY GALLEY_FOLDERS ${folder})
            endif()
        endforeach()
    endforeach()
endfunction()

# Sets `options` to `--module PATH` for each of the modules that follow, `targets` to what builds
# them, and `folders` to where they are copied. The paths alone make nothing depend on those.
function(galley_module_options options targets folders)
    set(words "")
    set(needed "")
    set(places "")
    foreach(module IN LISTS ARGN)
        if(NOT TARGET ${module})
            message(FATAL_ERROR "The module '${module}' is no target. Declare it first, with "
                                "galley_add_module.")
        endif()
        get_property(type TARGET ${module} PROPERTY TYPE)
        if(NOT type MATCHES "^(SHARED|MODULE|UNKNOWN)_LIBRARY$")
            message(FATAL_ERROR "The module '${module}' is no shared library, so the cooker could "
                                "not load it. Make it with galley_add_module.")
        endif()
        get_property(folder TARGET ${module} PROPERTY GALLEY_FOLDER)
        if(folder) # galley.toml may name that copy, too
            list(APPEND needed ${module}_in_place)
            list(APPEND places ${folder})
        else()
            set(folder $<TARGET_FILE_DIR:${module}>)
            list(APPEND needed ${module})
        endif()
        list(APPEND words --module ${folder}/$<TARGET_FILE_NAME:${module}>)
    endforeach()
    set(${options} ${words} PARENT_SCOPE)
    set(${targets} ${needed} PARENT_SCOPE)
    set(${folders} ${places} PARENT_SCOPE)
endfunction()

# The pack lies in the build tree, and is installed from there: so DESTDIR, CPack and the manifest
# work as for any file, and the next pack keeps the bundles that are unchanged.
function(galley_pack_on_install game command destination component)
    set(packed ${CMAKE_CURRENT_BINARY_DIR}/${game}_packed)
    set(libraries $<GENEX_EVAL:$<TARGET_PROPERTY:${game}_content,GALLEY_LIBRARIES>>)
    set(folders $<TARGET_PROPERTY:${game}_content,GALLEY_FOLDERS>)
    if(component)
        set(component COMPONENT ${component})
    endif()
    install(CODE "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/pack.cmake]==])
                  galley_renew_libraries(${game} [==[${libraries}]==] [==[${folders}]==])
                  galley_pack(${game} [==[${command};-o;${packed}]==] [==[${destination}]==])"
            ${component})
    install(DIRECTORY ${packed}/ DESTINATION ${destination} ${component}
            PATTERN ${game}_packed/remote EXCLUDE # which players download
            PATTERN .* EXCLUDE)
endfunction()

# galley_add_content(GAME PROJECT dir [MODULES targets...] [TARGET name] [VARIANT name] [STRICT]
#                    [DESTINATION dir] [COMPONENT name])
function(galley_add_content game)
    cmake_parse_arguments(PARSE_ARGV 1 arg STRICT "PROJECT;TARGET;VARIANT;DESTINATION;COMPONENT"
                          MODULES)
    galley_check_arguments(galley_add_content)
    set(keys TARGET VARIANT DESTINATION)
    set(defaults "${GALLEY_TARGET}" "${GALLEY_VARIANT}" content)
    foreach(key default IN ZIP_LISTS keys defaults)
        if(NOT DEFINED arg_${key})
            set(arg_${key} "${default}")
        endif()
    endforeach()
    if(NOT TARGET ${game})
        message(FATAL_ERROR "galley_add_content takes the game's target first, not '${game}'")
    elseif(NOT arg_VARIANT MATCHES "^(client|server)$")
        message(FATAL_ERROR "The variant must be client or server, not '${arg_VARIANT}'")
    elseif(NOT DEFINED arg_PROJECT)
        message(FATAL_ERROR "galley_add_content needs PROJECT and the folder of a galley.toml")
    endif()
    get_filename_component(project ${arg_PROJECT} ABSOLUTE)
    if(NOT EXISTS ${project}/galley.toml)
        message(FATAL_ERROR "There is no galley.toml in ${project}. 'galley init' writes one.")
    endif()

    galley_find_program(program)
    galley_module_options(options modules module_folders ${arg_MODULES})
    list(APPEND options -C ${project} --target ${arg_TARGET} --variant ${arg_VARIANT})
    # Not strict, since a module that is yet to be built is a warning.
    add_custom_target(${game}_content_only COMMAND ${program} cook ${options} VERBATIM USES_TERMINAL
                      COMMENT "Cooking the content of ${game}, with the modules as they are")
    if(arg_STRICT)
        list(APPEND options --strict)
    endif()
    # It always runs: only the cook knows what is stale, and finds out in milliseconds.
    add_custom_target(${game}_content ALL COMMAND ${program} cook --need-modules ${options}
                      VERBATIM USES_TERMINAL COMMENT "Cooking the content of ${game}")
    if(modules)
        add_dependencies(${game}_content ${modules})
    endif()
    get_property(type TARGET ${game} PROPERTY TYPE)
    if(type MATCHES "^(EXECUTABLE|UTILITY)$") # a library may be a module, or part of one
        add_dependencies(${game} ${game}_content)
    endif()
    set_property(TARGET ${game}_content PROPERTY GALLEY_PROJECT ${project})
    set_property(TARGET ${game}_content PROPERTY GALLEY_MODULE_FOLDERS ${module_folders})
    set_property(GLOBAL APPEND PROPERTY GALLEY_COOKS ${game}_content)
    galley_order_cooks_after_libraries()

    set(cooked ${project}/cooked/${arg_TARGET})
    if(arg_VARIANT STREQUAL "server")
        string(APPEND cooked -server)
    endif()
    set_property(TARGET ${game} PROPERTY GALLEY_COOKED_FOLDER ${cooked})
    # For generator expressions in install(CODE). Only the setting of the game's folder counts,
    # which an old cmake_minimum_required leaves off.
    cmake_policy(SET CMP0087 NEW)
    galley_pack_on_install(${game} "${program};pack;${options}" ${arg_DESTINATION}
                           "${arg_COMPONENT}")
endfunction()
