detent_layer(net_http PUBLIC net PRIVATE PkgConfig::openssl ${HTTP_PARSER})
