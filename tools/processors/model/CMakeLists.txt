galley_layer(model USES cook_interface texture documents mesh animation derived material scene
             PRIVATE simdjson::simdjson meshoptimizer::meshoptimizer
             TESTS_USE meshoptimizer::meshoptimizer)
set_source_files_properties(gltf_import.cpp PROPERTIES COMPILE_DEFINITIONS
    "GALLEY_DRACO=\"Draco ${draco_VERSION}\"")
add_subdirectory(assimp)
add_subdirectory(draco)
galley_code_hash(model HOSTED assimp_import draco_import)
