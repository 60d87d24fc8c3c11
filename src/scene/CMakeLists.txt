galley_layer(scene USES runtime PRIVATE EnTT::EnTT)
