galley_layer(formats USES core data)
