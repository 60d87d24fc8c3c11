set(GALLEY_CORPUS ${PROJECT_SOURCE_DIR}/../shared/corpus CACHE PATH
    "Real files with expected values; tests that need them skip if the folder is missing")

galley_folder_sources(sources tests)
add_library(galley_test_support STATIC ${sources})
galley_compile_options(galley_test_support)
target_include_directories(galley_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(galley_test_support PUBLIC galley_core GTest::gtest)
set_source_files_properties(corpus.cpp PROPERTIES COMPILE_DEFINITIONS
                            GALLEY_CORPUS="${GALLEY_CORPUS}")
