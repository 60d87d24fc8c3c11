galley_layer(os USES core PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
