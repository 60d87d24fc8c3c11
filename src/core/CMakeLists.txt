galley_layer(core TESTS_USE OpenSSL::Crypto)
target_include_directories(galley_core SYSTEM PRIVATE ${GALLEY_XXHASH_INCLUDE_DIR})
