detent_layer(proto_base)
