galley_layer(patch USES runtime PRIVATE zstd::libzstd_shared TESTS_USE zstd::libzstd_shared)
