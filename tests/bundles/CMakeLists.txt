# Tests of reading packs that need a compressor to make them.

add_library(galley_sample_pack STATIC sample_pack.cpp)
galley_compile_options(galley_sample_pack)
target_include_directories(galley_sample_pack PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(galley_sample_pack PUBLIC galley_runtime PRIVATE galley_lz4 galley_zstd)

galley_test(bundles SOURCES packed_test.cpp remote_test.cpp USES galley_sample_pack)

if(TARGET galley_http)
    add_executable(remote_game remote_game.cpp) # what remote_test.py runs
    galley_compile_options(remote_game)
    target_link_libraries(remote_game PRIVATE galley_http)
endif()
