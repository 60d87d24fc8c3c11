galley_layer(cook_project USES cook_interface documents os TESTS_USE galley_texture galley_raw)
target_compile_definitions(galley_cook_project PRIVATE GALLEY_VERSION="${PROJECT_VERSION}")
