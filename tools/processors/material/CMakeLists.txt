galley_layer(material USES shader cook_interface documents data_documents texture)
galley_code_hash(material)
