galley_layer(runtime USES formats jobs)

file(GLOB protocol CONFIGURE_DEPENDS protocol/*.cpp)
file(GLOB client CONFIGURE_DEPENDS reload/*.cpp reload/*.h)
list(FILTER client EXCLUDE REGEX "/absent\\.cpp$")
if(NOT GALLEY_RELOAD)
    set(client reload/absent.cpp)
endif()
target_sources(galley_runtime PRIVATE ${client})
if(GALLEY_RELOAD OR GALLEY_TOOLS) # the server speaks it too
    target_sources(galley_runtime PRIVATE ${protocol})
endif()
