galley_layer(cook_interface USES data formats jobs)
