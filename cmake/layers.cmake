# One folder is one target. These functions give every target the same flags and the same shape.

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(PROJECT_IS_TOP_LEVEL OR GALLEY_TESTS) # a game may want these names
    add_custom_target(programs)   # what users run
    add_custom_target(benchmarks) # what ./dev bench runs
endif()

# Gives the target galley_NAME the two names by which a game may link it.
function(galley_public_names name)
    add_library(Galley::${name} ALIAS galley_${name})
    add_library(galley::${name} ALIAS galley_${name})
endfunction()

function(galley_compile_options target)
    set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF)
    if(NOT MSVC)
        # A fused multiply-add rounds differently, and cooked bytes may not depend on the CPU.
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -Wpedantic
                               -Wno-missing-field-initializers -fno-rtti -ffp-contract=off)
    endif()
endfunction()

# For the programs that use the C API, which is plain C99. A game's build needs no C compiler.
if(PROJECT_IS_TOP_LEVEL)
    # That of another toolchain would put its own libraries in front of the C++ compiler's.
    string(REGEX REPLACE "clang\\+\\+([^/]*)$" "clang\\1" sibling ${CMAKE_CXX_COMPILER})
    string(REGEX REPLACE "g\\+\\+([^/]*)$" "gcc\\1" sibling ${sibling})
    if(NOT CMAKE_C_COMPILER AND NOT sibling STREQUAL CMAKE_CXX_COMPILER AND EXISTS ${sibling})
        set(CMAKE_C_COMPILER ${sibling})
    endif()
    enable_language(C)
endif()
function(galley_c_options target)
    set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow -Wpedantic
                               -Wstrict-prototypes -Wno-missing-field-initializers)
    endif()
endfunction()

# The sources of the current folder. A file named `x_posix.cpp` or `x_windows.cpp` counts only on
# that platform; `x_test.cpp` and `x_test.h` go to `tests`; `main.cpp` is galley_program()'s.
function(galley_folder_sources sources tests)
    file(GLOB files CONFIGURE_DEPENDS *.cpp *.h)
    if(WIN32)
        list(FILTER files EXCLUDE REGEX "_posix\\.cpp$")
    else()
        list(FILTER files EXCLUDE REGEX "_windows(_test)?\\.(cpp|h)$")
    endif()
    set(test_files ${files})
    list(FILTER test_files INCLUDE REGEX "_test\\.(cpp|h)$")
    list(FILTER files EXCLUDE REGEX "(_test|/main)\\.(cpp|h)$")
    set(${sources} ${files} PARENT_SCOPE)
    set(${tests} ${test_files} PARENT_SCOPE)
endfunction()

# galley_test(NAME SOURCES files... [USES targets...]) builds NAME_test; ctest lists `NAME.Suite.x`.
function(galley_test name)
    cmake_parse_arguments(arg "" "" "SOURCES;USES" ${ARGN})
    if(NOT GALLEY_TESTS OR NOT arg_SOURCES)
        return()
    endif()
    add_executable(${name}_test ${arg_SOURCES})
    galley_compile_options(${name}_test)
    target_compile_options(${name}_test PRIVATE -O0) # tests spend their time in the layers
    target_link_libraries(${name}_test PRIVATE ${arg_USES} galley_test_support GTest::gtest_main)
    if(NOT CMAKE_CROSSCOMPILING) # tests/windows runs each program whole
        gtest_discover_tests(${name}_test TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                             DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
    endif()
endfunction()

# galley_layer(NAME [USES layers...] [PRIVATE libraries...] [TESTS_USE targets...])
# makes the current folder the library Galley::NAME, and its tests the program NAME_test.
function(galley_layer name)
    cmake_parse_arguments(arg "" "" "USES;PRIVATE;TESTS_USE" ${ARGN})
    galley_folder_sources(sources tests)
    file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/galley/${name}/*.h
         ${PROJECT_SOURCE_DIR}/include/galley_internal/${name}/*.h)
    add_library(galley_${name} STATIC ${sources} ${headers})
    galley_public_names(${name})
    galley_compile_options(galley_${name})
    if(NOT PROJECT_IS_TOP_LEVEL) # a game builds only what it links, and may link that to a module
        set_target_properties(galley_${name} PROPERTIES EXCLUDE_FROM_ALL ON
                              POSITION_INDEPENDENT_CODE ON)
    endif()
    target_compile_features(galley_${name} PUBLIC cxx_std_20)
    target_include_directories(galley_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
    list(TRANSFORM arg_USES PREPEND galley_)
    target_link_libraries(galley_${name} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
    set_property(TARGET galley_${name} PROPERTY GALLEY_USES ${arg_USES})

    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    if(folder MATCHES "^src/")
        target_include_directories(galley_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
        if(NOT MSVC)
            target_compile_options(galley_${name} PRIVATE -fno-exceptions)
        endif()
    else()
        target_include_directories(galley_${name} PUBLIC ${PROJECT_SOURCE_DIR}/tools)
    endif()

    galley_test(${name} SOURCES ${tests} USES galley_${name} ${arg_TESTS_USE})
    if(TARGET ${name}_test)
        target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
    endif()
endfunction()

# galley_program(NAME USES targets...) builds the current folder's main.cpp as a program for users.
function(galley_program name)
    cmake_parse_arguments(arg "" "" "USES" ${ARGN})
    add_executable(${name} main.cpp)
    galley_compile_options(${name})
    target_link_libraries(${name} PRIVATE ${arg_USES})
    if(PROJECT_IS_TOP_LEVEL)
        add_dependencies(programs ${name})
    endif()
endfunction()

# Defines `galley::NAME_code_hash` in the layer NAME: a hash of its sources and those of every layer
# below it, of any files that follow NAME, and of the layers after HOSTED, which only a worker links.
# It is part of each action's key, so a forgotten version bump poisons no cache.
function(galley_code_hash name)
    cmake_parse_arguments(arg "" "" "HOSTED" ${ARGN})
    set(pending ${name} ${arg_HOSTED})
    list(TRANSFORM pending PREPEND galley_)
    set(files ${arg_UNPARSED_ARGUMENTS})
    while(pending)
        list(POP_FRONT pending layer)
        get_property(sources TARGET ${layer} PROPERTY SOURCES)
        get_property(uses TARGET ${layer} PROPERTY GALLEY_USES)
        list(FILTER sources EXCLUDE REGEX "_(code_hash|posix|windows)\\.cpp$")
        get_property(folder TARGET ${layer} PROPERTY SOURCE_DIR)
        foreach(source IN LISTS sources)
            cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
            list(APPEND files ${source})
        endforeach()
        list(APPEND pending ${uses})
    endwhile()
    list(REMOVE_DUPLICATES files)
    list(SORT files)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}_code_hash.cpp)
    set(script ${PROJECT_SOURCE_DIR}/cmake/code_hash.cmake)
    add_custom_command(OUTPUT ${output} DEPENDS ${files} ${script} VERBATIM
                       COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DOUTPUT=${output} "-DFILES=${files}"
                               -P ${script})
    target_sources(galley_${name} PRIVATE ${output})
endfunction()

# galley_benchmark(NAME SOURCES files... [USES targets...]) builds the program NAME_bench.
function(galley_benchmark name)
    cmake_parse_arguments(arg "" "" "SOURCES;USES" ${ARGN})
    add_executable(${name}_bench ${arg_SOURCES})
    galley_compile_options(${name}_bench)
    target_include_directories(${name}_bench PRIVATE ${PROJECT_SOURCE_DIR}/bench)
    target_link_libraries(${name}_bench PRIVATE ${arg_USES})
    add_dependencies(benchmarks ${name}_bench)
endfunction()
