galley_layer(model USES cook_interface texture documents mesh animation derived material scene
             PRIVATE simdjson::simdjson meshoptimizer::meshoptimizer)
add_subdirectory(assimp)
add_subdirectory(draco)
galley_code_hash(model HOSTED assimp_import draco_import)
