galley_layer(builtin USES texture texture_documents model raw scene_documents)
