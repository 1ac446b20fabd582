detent_layer(libdetent_session
    PUBLIC libdetent_headers proto_wire
    PRIVATE libdetent_messages libdetent_timing libdetent_transport proto_json PkgConfig::openssl)
