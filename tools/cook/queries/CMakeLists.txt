galley_layer(cook_queries USES cook runtime TESTS_USE galley_raw)
