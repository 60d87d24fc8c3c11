galley_layer(documents USES data PRIVATE tomlplusplus::tomlplusplus utf8proc::utf8proc
             yaml-cpp::yaml-cpp TESTS_USE simdjson::simdjson)
set(libraries "toml++ ${tomlplusplus_VERSION}, yaml-cpp ${yaml-cpp_VERSION}")
set_property(SOURCE syntax.cpp PROPERTY COMPILE_DEFINITIONS
             GALLEY_DOCUMENT_LIBRARIES="${libraries}")
