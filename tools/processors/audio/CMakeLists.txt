galley_layer(audio USES cook_interface jobs)
add_subdirectory(isolated)
galley_code_hash(audio HOSTED isolated_audio)
