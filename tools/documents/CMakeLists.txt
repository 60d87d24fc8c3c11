galley_layer(documents USES data PRIVATE tomlplusplus::tomlplusplus utf8proc::utf8proc
             yaml-cpp::yaml-cpp TESTS_USE simdjson::simdjson)
