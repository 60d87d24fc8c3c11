galley_layer(audio USES cook_interface formats jobs)
# libsndfile decodes with these two, whose last bits may change while its version does not.
pkg_check_modules(vorbis QUIET vorbis)
pkg_check_modules(mpg123 QUIET libmpg123)
string(JOIN ", " audio_libraries "libsndfile ${sndfile_VERSION}" "Opus ${opus_VERSION}"
       "Vorbis ${vorbis_VERSION}" "mpg123 ${mpg123_VERSION}")
set_source_files_properties(audio_processor.cpp PROPERTIES COMPILE_DEFINITIONS
    "GALLEY_AUDIO_LIBRARIES=\"${audio_libraries}\"")
add_subdirectory(isolated)
galley_code_hash(audio HOSTED isolated_audio)
