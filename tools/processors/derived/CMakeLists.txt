galley_layer(derived USES geometry cook_interface PRIVATE meshoptimizer::meshoptimizer)
