detent_layer(libdetent_transport PUBLIC libdetent_headers proto_wire PRIVATE PkgConfig::openssl)
