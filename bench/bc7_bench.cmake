galley_benchmark(bc7 SOURCES bc7_bench.cpp USES galley_blocks galley_test_support hwy::hwy PNG::PNG)
