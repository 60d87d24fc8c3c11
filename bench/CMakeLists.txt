# Each `x_bench.cmake` here declares one benchmark program.
file(GLOB declarations CONFIGURE_DEPENDS *_bench.cmake)
foreach(declaration IN LISTS declarations)
    include(${declaration})
endforeach()
