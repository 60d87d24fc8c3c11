add_executable(hello hello.cpp)
galley_compile_options(hello)
target_link_libraries(hello PRIVATE galley::runtime)
