galley_layer(cook_workers USES cook_project cook_store os)
galley_code_hash(cook_workers)
