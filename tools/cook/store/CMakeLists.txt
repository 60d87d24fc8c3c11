galley_layer(cook_store USES formats os PRIVATE SQLite3::SQLite3 galley_zstd
             TESTS_USE SQLite3::SQLite3)
