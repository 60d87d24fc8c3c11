galley_layer(builtin USES texture model raw)
