galley_benchmark(blocks SOURCES blocks/formats.cpp blocks/main.cpp blocks/peers.cpp blocks/pictures.cpp
                                blocks/stb_peer.cpp
                 USES galley_images galley_test_support hwy::hwy PNG::PNG ${CMAKE_DL_LIBS})

# A copy, since the system's other headers must stay out of sight of our compiler.
find_file(GALLEY_STB_DXT_HEADER stb/stb_dxt.h PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
if(GALLEY_STB_DXT_HEADER)
    configure_file(${GALLEY_STB_DXT_HEADER} stb/stb_dxt.h COPYONLY)
    target_include_directories(blocks_bench SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/stb)
    target_compile_definitions(blocks_bench PRIVATE GALLEY_HAS_STB_DXT)
endif()
