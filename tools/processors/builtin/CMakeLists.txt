galley_layer(builtin USES audio command data_documents font material_graph model model_export raw
                          scene_documents texture_documents)
