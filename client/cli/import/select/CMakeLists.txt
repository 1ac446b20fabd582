detent_layer(import_select PUBLIC import_tiled)
