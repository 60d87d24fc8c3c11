# Every third-party library that Galley uses, by who needs it.

find_package(Threads REQUIRED)
find_path(GALLEY_XXHASH_INCLUDE_DIR xxhash.h REQUIRED) # used header-only
find_package(EnTT 3.16 CONFIG QUIET) # for galley::scene, which a game may do without
find_package(hwy CONFIG QUIET) # speeds up XML; only the tools require it

if(GALLEY_TOOLS)
    find_package(CLI11 CONFIG REQUIRED)
    find_package(EnTT 3.16 CONFIG REQUIRED)
    find_package(hwy CONFIG REQUIRED)
    find_package(libdeflate CONFIG REQUIRED)
    find_package(libjpeg-turbo CONFIG REQUIRED)
    find_package(OpenEXR CONFIG REQUIRED)
    find_package(PNG REQUIRED)
    find_package(simdjson CONFIG REQUIRED)
    find_package(SQLite3 REQUIRED)
    find_package(TIFF REQUIRED)
    find_package(tomlplusplus CONFIG REQUIRED)
    find_package(utf8proc CONFIG REQUIRED)
    find_package(yaml-cpp CONFIG REQUIRED)
    find_package(zstd CONFIG REQUIRED)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(webp_decoder REQUIRED IMPORTED_TARGET libwebpdecoder)
endif()

if(GALLEY_TESTS)
    find_package(GTest CONFIG REQUIRED)
    find_package(OpenSSL REQUIRED COMPONENTS Crypto)
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    include(GoogleTest)
    if(GALLEY_TOOLS)
        find_package(pugixml CONFIG REQUIRED)
        find_package(TBB CONFIG REQUIRED)
        pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)
    endif()
endif()
