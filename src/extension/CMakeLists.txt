# Galley::extension is what a plugin or a module in C++ links.
galley_layer(extension USES formats)
set_property(TARGET galley_extension PROPERTY POSITION_INDEPENDENT_CODE ON)

# Galley::extension_abi is all that one in C needs.
add_library(galley_extension_abi INTERFACE)
target_include_directories(galley_extension_abi INTERFACE ${PROJECT_SOURCE_DIR}/include)
galley_public_names(extension_abi)
