galley_layer(jobs USES core PRIVATE Threads::Threads)
