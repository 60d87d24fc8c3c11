galley_layer(formats USES core data)

foreach(codec LZ4 ZSTD)
    if(GALLEY_${codec}_INCLUDE_DIR AND GALLEY_${codec}_LIBRARY)
        set_property(SOURCE bundle_decoder.cpp APPEND PROPERTY COMPILE_DEFINITIONS GALLEY_HAS_${codec})
        set_property(SOURCE bundle_decoder.cpp APPEND PROPERTY INCLUDE_DIRECTORIES
                     ${GALLEY_${codec}_INCLUDE_DIR})
        target_link_libraries(galley_formats PRIVATE ${GALLEY_${codec}_LIBRARY})
    endif()
endforeach()
