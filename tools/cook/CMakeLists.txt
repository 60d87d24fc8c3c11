galley_layer(cook USES cook_project cook_store cook_workers)
