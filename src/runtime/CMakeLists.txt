galley_layer(runtime USES formats jobs)
target_sources(galley_runtime PRIVATE reload/absent.cpp)
