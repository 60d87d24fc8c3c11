galley_layer(core TESTS_USE OpenSSL::Crypto)
target_include_directories(galley_core SYSTEM PRIVATE ${GALLEY_XXHASH_INCLUDE_DIR})

# GCC for Windows does not align the stack for AVX.
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set_property(SOURCE checksum_avx2.cpp PROPERTY COMPILE_OPTIONS -mavx2)
    set_property(SOURCE checksum.cpp checksum_avx2.cpp
                 PROPERTY COMPILE_DEFINITIONS GALLEY_AVX2_CHECKSUM)
endif()

if(NOT GALLEY_RELOAD AND NOT GALLEY_TOOLS) # a shipped game opens no socket of ours
    get_property(sources TARGET galley_core PROPERTY SOURCES)
    list(FILTER sources EXCLUDE REGEX "/socket_[a-z]+\\.cpp$")
    set_property(TARGET galley_core PROPERTY SOURCES ${sources})
elseif(WIN32)
    target_link_libraries(galley_core PRIVATE ws2_32 shell32)
endif()
