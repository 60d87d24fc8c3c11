galley_layer(pack USES cook_queries PRIVATE galley_lz4 galley_zstd)
