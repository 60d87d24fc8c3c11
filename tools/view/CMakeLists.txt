galley_layer(view USES render_passes cook_host)
set_property(SOURCE gpu.cpp PROPERTY COMPILE_DEFINITIONS GALLEY_HAS_VULKAN=$<BOOL:${GALLEY_VULKAN}>)
if(GALLEY_VULKAN)
    target_link_libraries(galley_view PRIVATE galley_vulkan)
endif()
if(TARGET view_test)
    target_include_directories(view_test PRIVATE ${PROJECT_SOURCE_DIR}/src) # for content in memory
endif()

# What own_content.h mounts. It is cooked from a copy, so that nothing is written among the sources.
set(project ${CMAKE_CURRENT_BINARY_DIR}/project)
set(packed ${PROJECT_BINARY_DIR}/share/galley/viewer)
file(GLOB own CONFIGURE_DEPENDS content/*)
file(GLOB_RECURSE built_in CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/content/*)
add_custom_command(OUTPUT viewer_content.stamp DEPENDS galley galley-worker ${own} ${built_in}
                   COMMAND ${CMAKE_COMMAND} -E rm -rf ${project}
                   COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/content
                           ${project}
                   COMMAND ${CMAKE_COMMAND} -E env GALLEY_CACHE_DIR=${project}_cache
                           $<TARGET_FILE:galley> -C ${project} pack --strict -o ${packed}
                   COMMAND ${CMAKE_COMMAND} -E touch viewer_content.stamp
                   COMMENT "Cooking the viewer's own content" VERBATIM)

# A program that links Galley::view depends on this, for the files that it opens as it runs.
add_custom_target(view_files DEPENDS viewer_content.stamp)
if(TARGET galley_tracy)
    add_subdirectory(tracy)
    add_dependencies(view_files tracy_module)
endif()
