galley_layer(isolated_font USES font PRIVATE Freetype::Freetype)
