# Fuzzers that compare with another implementation. The tests are short runs with a fixed seed.

add_executable(xml_events xml_events.cpp)
galley_compile_options(xml_events)
target_link_libraries(xml_events PRIVATE galley_data)
add_test(NAME fuzz.xml COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/xml_fuzz.py
         $<TARGET_FILE:xml_events>)
