detent_layer(host_member PUBLIC host_reply replicate_prediction PRIVATE PkgConfig::jansson PkgConfig::jwt PkgConfig::openssl)
