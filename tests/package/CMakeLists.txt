# The archive of ./dev package, and games that use Galley from outside this build.

if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize") # nobody ships those programs
    galley_script_tests(package)
endif()
