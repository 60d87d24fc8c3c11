# targets/       what each parser is put through
# libfuzzer.cpp  runs those under libFuzzer, in the preset `fuzz`
# replay.cpp     runs them in any build
# differential/  fuzzers with generators of their own, and another opinion to compare with

add_subdirectory(differential)

file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp targets/*.h)
add_library(galley_fuzz_targets STATIC ${sources})
galley_compile_options(galley_fuzz_targets)
target_include_directories(galley_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(galley_fuzz_targets PUBLIC galley_core PRIVATE galley_assimp_import
                      galley_audio galley_font galley_opus galley_sample_patch galley_serve
                      assimp::assimp libdeflate::libdeflate_shared galley_zstd)

if(GALLEY_LIBFUZZER)
    add_executable(fuzzer libfuzzer.cpp)
    galley_compile_options(fuzzer)
    target_link_libraries(fuzzer PRIVATE galley_fuzz_targets -fsanitize=fuzzer)
    include(only_parsers.cmake)
else()
    target_compile_options(galley_fuzz_targets PRIVATE -O0) # as for tests
    add_library(galley_libfuzzer_entry OBJECT libfuzzer.cpp) # so that it is compiled and linted
    galley_compile_options(galley_libfuzzer_entry)
    target_link_libraries(galley_libfuzzer_entry PRIVATE galley_core)

    add_executable(fuzz_replay replay.cpp)
    galley_compile_options(fuzz_replay)
    target_link_libraries(fuzz_replay PRIVATE galley_fuzz_targets)
    add_test(NAME fuzz.targets COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py
             --bin $<TARGET_FILE_DIR:galley> --corpus ${GALLEY_CORPUS} --replay 500)
endif()
