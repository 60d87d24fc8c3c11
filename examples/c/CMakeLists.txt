add_executable(describe describe.c)
galley_c_options(describe)
target_link_libraries(describe PRIVATE galley::c)
