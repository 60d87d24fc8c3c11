add_executable(harbor harbor.cpp)
galley_compile_options(harbor)
target_link_libraries(harbor PRIVATE galley::scene)
