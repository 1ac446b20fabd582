detent_layer(proto_compact PUBLIC proto_wire)
