add_library(galley_sample_patch STATIC sample_patch.cpp)
galley_compile_options(galley_sample_patch)
target_link_libraries(galley_sample_patch PUBLIC galley_patch galley_sample_pack galley_test_support)

galley_test(patching SOURCES applying_test.cpp making_test.cpp USES galley_sample_patch)

# The game that ../patches_test.py runs.
add_executable(patch_player player.cpp)
galley_compile_options(patch_player)
target_link_libraries(patch_player PRIVATE galley_runtime)
