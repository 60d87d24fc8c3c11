# Every third-party library that Galley uses, by who needs it.

find_package(Threads REQUIRED)
find_path(GALLEY_XXHASH_INCLUDE_DIR xxhash.h REQUIRED) # used header-only

if(GALLEY_TOOLS)
    find_package(CLI11 CONFIG REQUIRED)
    find_package(hwy CONFIG REQUIRED)
    find_package(libdeflate CONFIG REQUIRED)
    find_package(libjpeg-turbo CONFIG REQUIRED)
    find_package(PNG REQUIRED)
    find_package(simdjson CONFIG REQUIRED)
    find_package(SQLite3 REQUIRED)
    find_package(tomlplusplus CONFIG REQUIRED)
    find_package(utf8proc CONFIG REQUIRED)
    find_package(zstd CONFIG REQUIRED)
endif()

if(GALLEY_TESTS)
    find_package(GTest CONFIG REQUIRED)
    find_package(OpenSSL REQUIRED COMPONENTS Crypto)
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    include(GoogleTest)
    if(GALLEY_TOOLS)
        find_package(TBB CONFIG REQUIRED)
    endif()
endif()
