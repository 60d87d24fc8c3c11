# Included by a game's install script, which galley_add_content writes.

cmake_policy(VERSION 3.25) # an install script sets none

# Build trees share a library's FOLDER, so the copy there may be another tree's, with other types
# than the game that is being installed. And a plugin that is missing would be packed as RAW.
function(galley_renew_libraries game libraries folders)
    foreach(library folder IN ZIP_LISTS libraries folders)
        if(NOT EXISTS ${library})
            message(FATAL_ERROR "The content of ${game} could not be packed, since ${library} is "
                                "not built. Build the target ${game}_content first.")
        endif()
        cmake_path(GET library FILENAME name)
        file(MAKE_DIRECTORY ${folder})
        file(COPY_FILE ${library} ${folder}/${name} ONLY_IF_DIFFERENT)
    endforeach()
endfunction()

# `destination` is where the pack will be installed.
function(galley_pack game command destination)
    execute_process(COMMAND ${command} RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "The content of ${game} could not be packed")
    endif()
    # CMake would keep it, if it were less than a second older than the new one.
    cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
    file(REMOVE $ENV{DESTDIR}${destination}/galley.catalog)
endfunction()
