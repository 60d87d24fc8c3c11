galley_benchmark(level SOURCES level_bench.cpp USES galley_scene galley_test_support)
