galley_layer(blocks USES core PRIVATE hwy::hwy TESTS_USE hwy::hwy)

# The kernels loop over channels and pixel pairs, and stay in registers only if those loops unroll.
if(CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_CXX_FLAGS_RELEASE MATCHES "-O2")
    target_compile_options(galley_blocks PRIVATE -O3)
endif()

if(TARGET blocks_test)
    target_compile_definitions(blocks_test PRIVATE GALLEY_PYTHON="${Python3_EXECUTABLE}")
endif()
