galley_layer(data USES core)
