galley_layer(texture USES cook_interface blocks formats jobs
             PRIVATE hwy::hwy libdeflate::libdeflate_shared libjpeg-turbo::jpeg
             TESTS_USE PNG::PNG libjpeg-turbo::turbojpeg libdeflate::libdeflate_shared)
galley_code_hash(texture)
