cmake_minimum_required(VERSION 3.25)
project(galley VERSION 0.1.0 LANGUAGES CXX)

option(GALLEY_TOOLS "Build the cooker; without it, only what a game links" ${PROJECT_IS_TOP_LEVEL})
option(GALLEY_RELOAD "Build the client of the cook server into the runtime" ON)
option(GALLEY_VULKAN "Build the Vulkan back end; without it, only the null one" ON)
option(GALLEY_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

include(cmake/layers.cmake)
include(cmake/dependencies.cmake)
include(cmake/extensions.cmake)
include(cmake/content.cmake)

if(GALLEY_TESTS)
    enable_testing()
    add_subdirectory(tests/support)
    if(NOT CMAKE_CROSSCOMPILING)
        add_subdirectory(tests/scripts)
    endif()
endif()

foreach(layer core jobs data formats runtime extension render/graph render/rhi)
    add_subdirectory(src/${layer})
endforeach()

if(TARGET EnTT::EnTT)
    add_subdirectory(src/scene)
    add_subdirectory(src/render/passes)
else()
    message(STATUS "EnTT was not found, so there is no Galley::scene or Galley::render_passes")
endif()

if(TARGET PkgConfig::opus)
    add_subdirectory(src/opus)
endif()

if(TARGET SDL2::SDL2)
    add_subdirectory(src/platform)
endif()

if(TARGET Tracy::TracyClient)
    get_property(tracy_kind TARGET Tracy::TracyClient PROPERTY TYPE)
    if(tracy_kind STREQUAL SHARED_LIBRARY) # only that can be kept from the network
        add_subdirectory(src/tracy)
    endif()
endif()

add_subdirectory(src/http)
add_subdirectory(src/c)

if(GALLEY_TOOLS)
    foreach(layer os documents cook/interface cook/store cook/shared cook/project cook/host
                  cook/workers cook cook/queries cook/edits processors worker serve pack pack/patch
                  pack/report farm cli view viewer)
        add_subdirectory(tools/${layer})
    endforeach()
    add_subdirectory(tools/editor)
endif()

if(PROJECT_IS_TOP_LEVEL)
    foreach(example hello c opengl sound text server)
        add_subdirectory(examples/${example})
    endforeach()
    if(TARGET galley_scene)
        add_subdirectory(examples/harbor)
    endif()
endif()

if(PROJECT_IS_TOP_LEVEL AND GALLEY_TOOLS)
    include(cmake/install.cmake)
endif()

if(GALLEY_TESTS AND GALLEY_TOOLS)
    add_subdirectory(tests)
    add_subdirectory(bench)
    add_subdirectory(fuzz)
elseif(GALLEY_TESTS AND WIN32 AND CMAKE_CROSSCOMPILING)
    add_subdirectory(tests/windows)
endif()
