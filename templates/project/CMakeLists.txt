cmake_minimum_required(VERSION 3.25)
project(@name@ LANGUAGES CXX)

find_package(Galley @version@ REQUIRED)

# The cooker learns the game's types from this library.
galley_add_module(@name@_types SOURCES src/module.cpp FOLDER Modules)

add_executable(@name@ src/main.cpp)
target_link_libraries(@name@ PRIVATE Galley::runtime)
set_property(TARGET @name@ PROPERTY INSTALL_RPATH $ORIGIN) # for libraries that ship beside it
install(TARGETS @name@ DESTINATION .)

# Cooks with each build, and packs into content/ on installation.
galley_add_content(@name@ PROJECT . MODULES @name@_types)
target_compile_definitions(@name@ PRIVATE COOKED_FOLDER="$<TARGET_PROPERTY:GALLEY_COOKED_FOLDER>")

# What `galley new plugin NAME` adds.
file(GLOB plugins CONFIGURE_DEPENDS Plugins/*/CMakeLists.txt)
foreach(plugin IN LISTS plugins)
    cmake_path(GET plugin PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
