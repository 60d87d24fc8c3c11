galley_layer(raw USES cook_interface)
galley_code_hash(raw)
