galley_layer(serve USES cook runtime TESTS_USE galley_testbed)
