# Materials, drawn on lavapipe from cooked data alone.

add_executable(draw_mesh draw_mesh.cpp drawing.cpp resources.cpp ../gpu/device.cpp)
galley_compile_options(draw_mesh)
target_compile_options(draw_mesh PRIVATE -O0 -Wno-missing-field-initializers)
target_include_directories(draw_mesh PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(draw_mesh PRIVATE galley_runtime Vulkan::Vulkan)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "_test\\.py$" "" name ${script})
    add_test(NAME gpu_material.${name}
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}
                     --bin $<TARGET_FILE_DIR:galley>)
endforeach()
