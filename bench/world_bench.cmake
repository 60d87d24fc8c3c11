galley_benchmark(world SOURCES world_bench.cpp USES galley_scene EnTT::EnTT)
