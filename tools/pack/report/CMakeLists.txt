galley_layer(report USES pack)

# The page's three files become strings of the program.
foreach(part html css js)
    set(file ${CMAKE_CURRENT_SOURCE_DIR}/page.${part})
    file(READ ${file} page_${part})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
file(CONFIGURE OUTPUT page_parts.cpp @ONLY CONTENT [[
#include "pack/report/page.h"

const galley::PageParts galley::page_parts = {
    R"part(@page_html@)part", R"part(@page_css@)part", R"part(@page_js@)part"};
]])
target_sources(galley_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_parts.cpp)
