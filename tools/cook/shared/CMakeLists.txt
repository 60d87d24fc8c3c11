# libcurl is opened when it is first needed, and not linked: see curl_library.h.
galley_layer(cook_shared USES cook_store)
target_include_directories(galley_cook_shared SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
