galley_layer(cli USES cook_queries cook_edits builtin PRIVATE CLI11::CLI11)
galley_program(galley USES galley_cli)
add_dependencies(galley galley-worker)
