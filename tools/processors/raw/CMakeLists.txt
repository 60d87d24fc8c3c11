galley_layer(raw USES cook_interface documents)
galley_code_hash(raw)
