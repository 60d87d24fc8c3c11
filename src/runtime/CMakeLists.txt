galley_layer(runtime USES formats jobs)
