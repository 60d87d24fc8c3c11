galley_benchmark(jobs SOURCES jobs_bench.cpp USES galley_jobs TBB::tbb)
