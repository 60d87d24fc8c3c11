add_executable(harbor harbor.cpp)
galley_compile_options(harbor)
target_link_libraries(harbor PRIVATE galley::scene)

if(GALLEY_TOOLS) # the cooker loads these two; the game links neither
    galley_add_module(harbor_module SOURCES module.cpp FOLDER bin)
    galley_compile_options(harbor_module)
    add_subdirectory(Plugins/tiled)
endif()
