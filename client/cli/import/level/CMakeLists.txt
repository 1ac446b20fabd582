detent_layer(import_level PUBLIC import_select)
