galley_layer(model_export USES geometry texture documents)
