galley_layer(texture USES cook_interface blocks images formats jobs PRIVATE hwy::hwy
             TESTS_USE hwy::hwy)
galley_code_hash(texture)
