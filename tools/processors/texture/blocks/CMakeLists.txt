galley_layer(blocks USES core PRIVATE hwy::hwy)
