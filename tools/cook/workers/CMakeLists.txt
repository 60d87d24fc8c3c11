galley_layer(cook_workers USES cook_host cook_store os)
galley_code_hash(cook_workers)
