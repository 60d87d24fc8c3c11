galley_benchmark(bundles SOURCES bundles/main.cpp bundles/peers.cpp
                 USES galley_sample_pack galley_test_support galley_lz4 galley_zstd
                      libdeflate::libdeflate_shared)

# PhysicsFS comes from the system, whose other headers must stay out of sight of our compiler.
find_file(GALLEY_PHYSFS_HEADER physfs.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
find_library(GALLEY_PHYSFS_LIBRARY physfs PATHS /usr/lib/x86_64-linux-gnu NO_CMAKE_FIND_ROOT_PATH)
if(GALLEY_PHYSFS_HEADER AND GALLEY_PHYSFS_LIBRARY)
    target_compile_definitions(bundles_bench PRIVATE GALLEY_PHYSFS="${GALLEY_PHYSFS_HEADER}")
    # As a flag, so that its folder does not get into the RPATH; it wants a newer C library than ours.
    target_link_libraries(bundles_bench PRIVATE -Wl,--allow-shlib-undefined,${GALLEY_PHYSFS_LIBRARY})
endif()
