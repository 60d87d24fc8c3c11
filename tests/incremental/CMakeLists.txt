galley_folder_sources(sources tests)
galley_test(incremental SOURCES ${tests} ${sources} USES galley_testbed galley_cook galley_hosted)
