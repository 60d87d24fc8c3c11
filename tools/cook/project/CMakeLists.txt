galley_layer(cook_project USES cook_interface documents os TESTS_USE galley_texture galley_raw)
target_compile_definitions(galley_cook_project PRIVATE GALLEY_VERSION="${PROJECT_VERSION}")

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH cook)
file(GLOB extensions CONFIGURE_DEPENDS ${cook}/extensions/*.cpp ${cook}/extensions/*.h)
target_sources(galley_cook_project PRIVATE ${extensions})

# Recipes hold a hash of all the engine's code that stands between a processor and the cache.
file(GLOB engine CONFIGURE_DEPENDS ${cook}/*.cpp ${cook}/*.h ${cook}/store/*.cpp ${cook}/store/*.h
     ${cook}/workers/*.cpp ${cook}/workers/*.h ${cook}/host/*.cpp ${cook}/host/*.h
     ${PROJECT_SOURCE_DIR}/src/extension/*.cpp)
list(FILTER engine EXCLUDE REGEX "_test\\.(cpp|h)$")
galley_code_hash(cook_project ${engine})
