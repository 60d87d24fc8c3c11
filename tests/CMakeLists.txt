# Tests that drive the built program.

add_test(NAME cli.export
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/export_test.py
                 --galley $<TARGET_FILE:galley>)
