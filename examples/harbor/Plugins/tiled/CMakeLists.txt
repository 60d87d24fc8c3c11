find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)

galley_add_plugin(tiled SOURCES document.cpp plugin.cpp tile_data.cpp FOLDER bin)
galley_compile_options(tiled)
target_link_libraries(tiled PRIVATE ZLIB::ZLIB zstd::libzstd_shared)
