detent_layer(host_member PUBLIC host_worker replicate PRIVATE PkgConfig::jansson PkgConfig::jwt PkgConfig::openssl)
