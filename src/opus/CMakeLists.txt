galley_layer(opus USES formats PRIVATE PkgConfig::opus)
