galley_layer(model USES cook_interface texture documents PRIVATE simdjson::simdjson)
galley_code_hash(model)
