detent_layer(sandbox PUBLIC proto_json PkgConfig::lua PRIVATE m)
