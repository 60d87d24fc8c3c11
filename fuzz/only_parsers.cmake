# The parsers are a small part of the layers that hold them, and instrumented code is slow to
# compile. So a build for libFuzzer leaves the rest out. If the linker misses a function, add its
# file here.

# Of each layer, only the files whose names start in one of these ways.
function(galley_keep_only starts)
    foreach(layer IN LISTS ARGN)
        get_property(sources TARGET galley_${layer} PROPERTY SOURCES)
        list(FILTER sources INCLUDE REGEX "\\.h$|/(${starts})[a-z0-9_]*\\.cpp$")
        set_target_properties(galley_${layer} PROPERTIES SOURCES "${sources}" LINKER_LANGUAGE CXX)
    endforeach()
endfunction()

galley_keep_only("fbx_objects|fbx_records|mtl_|obj_outline|source_material|warnings" assimp_import)
galley_keep_only("mp3_|sound_file|wav_|xiph_" audio)
galley_keep_only("bc[0-9a-z_]*_decode|bc6h_pack" blocks)
galley_keep_only("shared_record" cook_shared)
galley_keep_only("ledger|packed_blob|records" cook_store)
galley_keep_only("canonical|json_layout|json_reader|json_writer|text_|toml|unicode|xml_"
                 documents)
galley_keep_only("font_tables|font_variations|kerning" font)
galley_keep_only("exchange_|gltf_|wavefront_" model)
galley_keep_only("control_groups|descriptor|disk|open_file|path|system" os)
galley_keep_only("broadcast|edition|messages|session" serve)
galley_keep_only("nothing" animation cook cook_host cook_interface cook_project cook_workers
                 data_documents derived extension material mesh shader texture texture_documents)

# What no target calls may then lack what it calls in turn.
target_link_options(fuzzer PRIVATE LINKER:--gc-sections,-z,start-stop-gc)
