# Builds on its own, or as a folder of the game's build.

cmake_minimum_required(VERSION 3.25)
project(@name@_plugin LANGUAGES CXX)

if(NOT TARGET Galley::extension)
    find_package(Galley @version@ REQUIRED)
endif()

galley_add_plugin(@name@_plugin SOURCES plugin.cpp FOLDER .)
