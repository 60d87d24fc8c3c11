# The archive of ./dev package, and games that use Galley from outside this build.

if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize") # nobody ships those programs
    galley_script_tests(package)
    set_property(TEST package.games package.clone PROPERTY COST 900) # long with a cold cache
endif()

# The tests build these against the archive. Here they only meet our warnings and the lint.
add_library(package_samples OBJECT shout.c schema_module.c)
galley_c_options(package_samples)
target_link_libraries(package_samples PRIVATE Galley::extension_abi)
