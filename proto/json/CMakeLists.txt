detent_layer(proto_json PUBLIC proto_wire PkgConfig::jansson PRIVATE Iconv::Iconv)
