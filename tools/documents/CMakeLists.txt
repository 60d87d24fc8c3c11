galley_layer(documents USES data PRIVATE tomlplusplus::tomlplusplus utf8proc::utf8proc
             TESTS_USE simdjson::simdjson)
