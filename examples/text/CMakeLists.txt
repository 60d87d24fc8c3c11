add_executable(text_to_png text_to_png.cpp)
galley_compile_options(text_to_png)
target_link_libraries(text_to_png PRIVATE galley::runtime)
