# Galley inside someone else's engine: the examples, the C API, and builds with other compilers.

add_executable(c_caller c_caller.c)
galley_c_options(c_caller)
target_link_libraries(c_caller PRIVATE galley::c)

galley_script_tests(embedding)
set_property(TEST embedding.builds PROPERTY COST 1000) # the longest with a cold cache: start it first
