detent_layer(import_geometry PUBLIC proto_base m)
