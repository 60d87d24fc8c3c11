galley_benchmark(animation SOURCES animation_bench.cpp USES galley_animation)
