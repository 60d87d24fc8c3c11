galley_layer(cook_queries USES cook)
