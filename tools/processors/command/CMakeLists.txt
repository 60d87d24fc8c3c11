galley_layer(command USES cook_interface)
galley_code_hash(command)
