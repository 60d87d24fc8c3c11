galley_layer(pack USES cook_queries)
