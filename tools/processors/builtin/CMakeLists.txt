galley_layer(builtin USES texture texture_documents model raw data_documents scene_documents)
