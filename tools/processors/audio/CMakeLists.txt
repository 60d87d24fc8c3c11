galley_layer(audio USES cook_interface formats jobs)
set_source_files_properties(audio_processor.cpp PROPERTIES COMPILE_DEFINITIONS
    "GALLEY_AUDIO_LIBRARIES=\"libsndfile ${sndfile_VERSION}, Opus ${opus_VERSION}\"")
add_subdirectory(isolated)
galley_code_hash(audio HOSTED isolated_audio)
