# Fuzzers that compare with another implementation, or with what was written. The tests are short
# runs with a fixed seed.

add_executable(xml_events xml_events.cpp)
galley_compile_options(xml_events)
target_link_libraries(xml_events PRIVATE galley_data)
add_test(NAME fuzz.xml COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/xml_fuzz.py
         $<TARGET_FILE:xml_events>)

if(TARGET galley_sample_pack)
    add_executable(pack_fuzz pack_fuzz.cpp)
    galley_compile_options(pack_fuzz)
    target_include_directories(pack_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(pack_fuzz PRIVATE galley_sample_pack)
    add_test(NAME fuzz.pack COMMAND pack_fuzz)
endif()

add_executable(patch_fuzz patch_fuzz.cpp)
galley_compile_options(patch_fuzz)
target_link_libraries(patch_fuzz PRIVATE galley_sample_patch)
add_test(NAME fuzz.patch COMMAND patch_fuzz)
