# Galley::c is static. Galley::c_shared has all of the runtime inside, and exports only the C API.

set(features 0) # the bits of GalleyFeatures
set(layers runtime)
if(GALLEY_RELOAD)
    string(APPEND features "+1")
endif()
if(TARGET galley_opus)
    string(APPEND features "+2")
    list(APPEND layers opus)
endif()
math(EXPR features "${features}")
math(EXPR version
     "${PROJECT_VERSION_MAJOR} * 1000000 + ${PROJECT_VERSION_MINOR} * 1000 + ${PROJECT_VERSION_PATCH}")

galley_layer(c USES ${layers})
target_compile_definitions(galley_c PRIVATE GALLEY_C_FEATURES=${features} GALLEY_C_VERSION=${version})

foreach(layer core jobs data formats ${layers} c)
    set_property(TARGET galley_${layer} PROPERTY POSITION_INDEPENDENT_CODE ON)
    if(CMAKE_SYSTEM_NAME STREQUAL Linux) # or no call between our own functions would be inlined
        target_compile_options(galley_${layer} PRIVATE -fno-semantic-interposition)
    endif()
endforeach()

# The exports are listed from the headers, which then need no macro for them.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/galley/c/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(names "")
foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX REPLACE "//[^\n]*" "" text "${text}")
    string(REGEX MATCHALL "galley_[a-z0-9_]+" found "${text}")
    list(APPEND names ${found})
endforeach()

add_library(galley_c_shared SHARED $<TARGET_OBJECTS:galley_c>)
galley_public_names(c_shared)
list(TRANSFORM layers PREPEND galley_)
target_link_libraries(galley_c_shared PRIVATE ${layers})
target_include_directories(galley_c_shared PUBLIC ${PROJECT_SOURCE_DIR}/include)
set_target_properties(galley_c_shared PROPERTIES OUTPUT_NAME galley SOVERSION 1 LINKER_LANGUAGE CXX
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(galley_c_shared PROPERTIES EXCLUDE_FROM_ALL ON)
elseif(CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # The program that loads it may have brought a libstdc++ that is older than ours.
    target_link_options(galley_c_shared PRIVATE -static-libstdc++ -static-libgcc)
endif()

if(WIN32)
    list(JOIN names "\n" lines)
    file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n${lines}\n")
    target_sources(galley_c_shared PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/exports.def)
    set_property(TARGET galley_c_shared PROPERTY PREFIX "")
elseif(APPLE)
    list(TRANSFORM names PREPEND "LINKER:-exported_symbol,_")
    target_link_options(galley_c_shared PRIVATE ${names})
else()
    set(script ${CMAKE_CURRENT_BINARY_DIR}/exports.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${names}; local: *; };\n")
    target_link_options(galley_c_shared PRIVATE LINKER:--version-script=${script})
    set_property(TARGET galley_c_shared PROPERTY LINK_DEPENDS ${script})
endif()
