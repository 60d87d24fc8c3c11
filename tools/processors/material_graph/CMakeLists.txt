galley_layer(material_graph USES material)
add_subdirectory(isolated)
galley_code_hash(material_graph HOSTED isolated_graph)
