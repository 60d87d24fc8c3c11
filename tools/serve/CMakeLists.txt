galley_layer(serve USES cook runtime)
