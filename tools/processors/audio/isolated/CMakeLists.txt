galley_layer(isolated_audio USES audio PRIVATE PkgConfig::sndfile PkgConfig::opus)
