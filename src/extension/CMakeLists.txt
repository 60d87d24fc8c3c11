# galley::extension is what a plugin or a module in C++ links.
galley_layer(extension USES formats)
set_property(TARGET galley_extension PROPERTY POSITION_INDEPENDENT_CODE ON)
