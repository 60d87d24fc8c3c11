galley_layer(geometry USES formats jobs)
