galley_layer(isolated_audio USES audio opus PRIVATE PkgConfig::sndfile PkgConfig::opus)
