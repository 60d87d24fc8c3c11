galley_layer(isolated_images USES images PRIVATE OpenEXR::OpenEXR TIFF::TIFF
             TESTS_USE OpenEXR::OpenEXR TIFF::TIFF)
