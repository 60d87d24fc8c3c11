galley_layer(images USES blocks formats jobs
             PRIVATE hwy::hwy libdeflate::libdeflate_shared libjpeg-turbo::jpeg zstd::libzstd_shared
             TESTS_USE galley_texture PNG::PNG libjpeg-turbo::turbojpeg libdeflate::libdeflate_shared)
