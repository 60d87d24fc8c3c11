galley_benchmark(blocks SOURCES blocks/formats.cpp blocks/main.cpp blocks/peers.cpp blocks/pictures.cpp
                 USES galley_images galley_test_support hwy::hwy PNG::PNG ${CMAKE_DL_LIBS})
