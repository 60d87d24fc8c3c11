galley_layer(assimp_import USES model PRIVATE assimp::assimp TESTS_USE assimp::assimp)

# `galley` does not link Assimp, but its keys must cover it.
set_source_files_properties(../assimp_processor.cpp TARGET_DIRECTORY galley_model PROPERTIES
                            COMPILE_DEFINITIONS "GALLEY_ASSIMP_VERSION=\"${assimp_VERSION}\"")
