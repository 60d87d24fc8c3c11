galley_layer(hosted USES assimp_import draco_import isolated_audio isolated_font isolated_graph
                         isolated_images shader_compiler)
