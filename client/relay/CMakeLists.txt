detent_layer(relay PUBLIC proto_wire PRIVATE libdetent_transport Threads::Threads m)
