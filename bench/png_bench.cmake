galley_benchmark(png SOURCES png_bench.cpp USES galley_images galley_test_support PNG::PNG)
