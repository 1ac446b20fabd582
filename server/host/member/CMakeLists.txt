detent_layer(host_member PUBLIC host_worker replicate_prediction PRIVATE PkgConfig::jansson PkgConfig::jwt PkgConfig::openssl)
