galley_layer(cook_store USES formats os PRIVATE SQLite3::SQLite3 TESTS_USE SQLite3::SQLite3)
