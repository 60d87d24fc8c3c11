galley_layer(render_graph USES core)
