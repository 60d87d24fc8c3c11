# Every third-party library that Galley uses, by who needs it.

# Some packages set this, and the flags would then differ between a first and a later configure.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

# With /bin early in PATH, a package is found through the link /lib, and takes / for its prefix.
# Debian's SDL2 then ends the configuration, even of a game that does not use it.
if(IS_SYMLINK /lib)
    list(APPEND CMAKE_IGNORE_PREFIX_PATH /)
endif()

# The SDK sets GALLEY_BUNDLED to a folder with copies of the few that a game's build needs.
if(GALLEY_BUNDLED AND NOT GALLEY_XXHASH_INCLUDE_DIR)
    set(GALLEY_XXHASH_INCLUDE_DIR ${GALLEY_BUNDLED}/include)
endif()
find_path(GALLEY_XXHASH_INCLUDE_DIR xxhash.h) # used header-only
if(NOT GALLEY_XXHASH_INCLUDE_DIR)
    message(FATAL_ERROR "Galley needs the header xxhash.h. Install xxHash (Debian: libxxhash-dev), "
                        "or set GALLEY_XXHASH_INCLUDE_DIR to the folder that has it.")
endif()

if(NOT TARGET EnTT::EnTT) # for Galley::scene, which a game may do without
    find_package(EnTT 3.16 CONFIG QUIET)
endif()
if(GALLEY_BUNDLED AND NOT TARGET EnTT::EnTT)
    add_library(EnTT::EnTT INTERFACE IMPORTED)
    target_include_directories(EnTT::EnTT INTERFACE ${GALLEY_BUNDLED}/include)
endif()

find_package(hwy CONFIG QUIET) # speeds up XML; only the tools require it
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND AND NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(opus QUIET IMPORTED_TARGET opus) # for Galley::opus, which is optional too
endif()
if(GALLEY_BUNDLED AND NOT CMAKE_CROSSCOMPILING AND NOT TARGET PkgConfig::opus)
    add_library(PkgConfig::opus INTERFACE IMPORTED)
    target_include_directories(PkgConfig::opus INTERFACE ${GALLEY_BUNDLED}/include/opus)
    target_link_libraries(PkgConfig::opus INTERFACE ${GALLEY_BUNDLED}/lib/libopus.so)
endif()

# The decoders of compressed bundles, which a game may do without. A cross build names its own:
# -DGALLEY_ZSTD_INCLUDE_DIR=... -DGALLEY_ZSTD_LIBRARY=..., and the same for LZ4.
option(GALLEY_DECODERS "Look for LZ4 and zstd, to read compressed bundles" ON)
foreach(codec lz4 zstd)
    string(TOUPPER GALLEY_${codec} prefix)
    if(GALLEY_TOOLS OR (GALLEY_DECODERS AND NOT CMAKE_CROSSCOMPILING))
        find_path(${prefix}_INCLUDE_DIR ${codec}.h HINTS ${GALLEY_BUNDLED} PATH_SUFFIXES include)
        find_library(${prefix}_LIBRARY ${codec} HINTS ${GALLEY_BUNDLED} PATH_SUFFIXES lib)
    endif()
    if(${prefix}_INCLUDE_DIR AND ${prefix}_LIBRARY)
        add_library(galley_${codec} INTERFACE IMPORTED)
        target_include_directories(galley_${codec} INTERFACE ${${prefix}_INCLUDE_DIR})
        target_link_libraries(galley_${codec} INTERFACE ${${prefix}_LIBRARY})
    elseif(GALLEY_TOOLS)
        message(FATAL_ERROR "The tools need ${codec}, which was not found")
    endif()
endforeach()
if(NOT CMAKE_CROSSCOMPILING)
    find_package(CURL 7.87 QUIET) # for Galley::http, which is optional
    if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT TARGET Tracy::TracyClient)
        find_package(Tracy CONFIG QUIET) # and so is Galley::tracy
    endif()
endif()
if(NOT TARGET SDL2::SDL2 AND NOT CMAKE_CROSSCOMPILING)
    find_package(SDL2 2.26 CONFIG QUIET) # for Galley::platform, which is optional
endif()

# The tools say so if they are to do without it. A game's build simply has no Galley::vulkan.
if(GALLEY_VULKAN AND GALLEY_TOOLS)
    find_package(Vulkan 1.3 REQUIRED)
elseif(GALLEY_VULKAN AND NOT CMAKE_CROSSCOMPILING)
    find_package(Vulkan 1.3.226 QUIET)
endif()

if(GALLEY_TOOLS)
    find_package(assimp CONFIG REQUIRED)
    find_package(CLI11 CONFIG REQUIRED)
    find_package(CURL 7.87 REQUIRED)
    find_package(draco CONFIG REQUIRED)
    find_package(EnTT 3.16 CONFIG REQUIRED)
    find_package(Freetype REQUIRED)
    find_package(glslang CONFIG REQUIRED)
    find_package(hwy CONFIG REQUIRED)
    find_package(libdeflate CONFIG REQUIRED)
    find_package(libjpeg-turbo CONFIG REQUIRED)
    find_package(meshoptimizer CONFIG REQUIRED)
    find_package(OpenEXR CONFIG REQUIRED)
    find_package(PNG REQUIRED)
    find_package(SDL2 2.26 CONFIG REQUIRED)
    find_package(simdjson CONFIG REQUIRED)
    find_package(SPIRV-Tools-opt CONFIG REQUIRED)
    find_package(SQLite3 REQUIRED)
    find_package(TIFF REQUIRED)
    find_package(tomlplusplus CONFIG REQUIRED)
    find_package(utf8proc CONFIG REQUIRED)
    find_package(yaml-cpp CONFIG REQUIRED)
    find_package(zstd CONFIG REQUIRED)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(opus REQUIRED IMPORTED_TARGET opus)
    pkg_check_modules(sndfile REQUIRED IMPORTED_TARGET sndfile)
    pkg_check_modules(webp_decoder REQUIRED IMPORTED_TARGET libwebpdecoder)

    # Its own package would bring in the headers of Vulkan and GLFW, for back ends that we do not use.
    find_path(GALLEY_IMGUI_INCLUDE_DIR imgui.h REQUIRED)
    find_library(GALLEY_IMGUI_LIBRARY imgui REQUIRED)
    add_library(galley_imgui SHARED IMPORTED)
    set_target_properties(galley_imgui PROPERTIES IMPORTED_LOCATION ${GALLEY_IMGUI_LIBRARY})
    if(NOT GALLEY_VULKAN)
        find_package(Python3 REQUIRED COMPONENTS Interpreter)
        set(copy ${PROJECT_BINARY_DIR}/libimgui_without_vulkan.so)
        set(script ${PROJECT_SOURCE_DIR}/scripts/without_vulkan.py)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
        execute_process(COMMAND ${Python3_EXECUTABLE} ${script} ${GALLEY_IMGUI_LIBRARY} ${copy}
                        COMMAND_ERROR_IS_FATAL ANY)
        set_target_properties(galley_imgui PROPERTIES IMPORTED_LOCATION ${copy} IMPORTED_NO_SONAME ON)
    endif()
    target_include_directories(galley_imgui INTERFACE ${GALLEY_IMGUI_INCLUDE_DIR})
    target_compile_definitions(galley_imgui INTERFACE IMGUI_DEFINE_MATH_OPERATORS)
endif()

if(GALLEY_TESTS)
    if(GALLEY_GTEST_SOURCE_DIR) # for a compiler that has no build of it
        set(BUILD_GMOCK OFF CACHE INTERNAL "")
        set(CMAKE_POLICY_VERSION_MINIMUM 3.10) # it asks for less, which is deprecated
        add_subdirectory(${GALLEY_GTEST_SOURCE_DIR} googletest EXCLUDE_FROM_ALL SYSTEM)
    else()
        find_package(GTest CONFIG REQUIRED)
    endif()
    find_package(OpenSSL REQUIRED COMPONENTS Crypto)
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    include(GoogleTest)
    if(GALLEY_TOOLS)
        find_package(pugixml CONFIG REQUIRED)
        find_package(TBB CONFIG REQUIRED)
        pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)
    endif()
endif()
