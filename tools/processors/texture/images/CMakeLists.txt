galley_layer(images USES blocks formats jobs
             PRIVATE hwy::hwy libdeflate::libdeflate_shared libjpeg-turbo::jpeg PkgConfig::webp_decoder
                     zstd::libzstd_shared
             TESTS_USE galley_texture PNG::PNG libjpeg-turbo::turbojpeg libdeflate::libdeflate_shared
                       PkgConfig::webp zstd::libzstd_shared)

# `galley` links neither the layer isolated/ nor its libraries, but its keys must cover both.
file(GLOB isolated_sources CONFIGURE_DEPENDS isolated/*.cpp isolated/*.h)
list(FILTER isolated_sources EXCLUDE REGEX "_test\\.(cpp|h)$")
target_sources(galley_images PRIVATE ${isolated_sources})
set_source_files_properties(${isolated_sources} PROPERTIES HEADER_FILE_ONLY ON)
set_source_files_properties(isolated_readers.cpp PROPERTIES COMPILE_DEFINITIONS
    "GALLEY_ISOLATED_LIBRARIES=\"OpenEXR ${OpenEXR_VERSION}, libtiff ${TIFF_VERSION}\"")

add_subdirectory(isolated)
