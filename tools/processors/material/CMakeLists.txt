galley_layer(material USES shader cook_interface documents data_documents)
galley_code_hash(material)
