galley_layer(cook_queries USES cook TESTS_USE galley_raw)
