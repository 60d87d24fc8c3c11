galley_layer(cook_host USES cook_project extension scene)
