galley_layer(data USES core)

if(TARGET hwy::hwy)
    set_property(SOURCE xml_scanner.cpp xml_scanner_test.cpp
                 PROPERTY COMPILE_DEFINITIONS GALLEY_HIGHWAY)
    target_link_libraries(galley_data PRIVATE hwy::hwy)
endif()
