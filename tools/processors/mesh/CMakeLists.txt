galley_layer(mesh USES geometry cook_interface PRIVATE meshoptimizer::meshoptimizer)
