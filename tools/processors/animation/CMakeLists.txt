galley_layer(animation USES geometry cook_interface)
