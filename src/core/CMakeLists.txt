galley_layer(core TESTS_USE OpenSSL::Crypto)
target_include_directories(galley_core SYSTEM PRIVATE ${GALLEY_XXHASH_INCLUDE_DIR})

if(NOT GALLEY_RELOAD AND NOT GALLEY_TOOLS) # a shipped game opens no socket of ours
    get_property(sources TARGET galley_core PROPERTY SOURCES)
    list(FILTER sources EXCLUDE REGEX "/socket_[a-z]+\\.cpp$")
    set_property(TARGET galley_core PROPERTY SOURCES ${sources})
elseif(WIN32)
    target_link_libraries(galley_core PRIVATE ws2_32 shell32)
endif()
