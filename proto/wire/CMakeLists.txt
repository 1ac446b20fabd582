detent_layer(proto_wire PUBLIC proto_base schema m)
