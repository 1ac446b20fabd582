detent_layer(net_transport PUBLIC net PRIVATE PkgConfig::openssl ${WSLAY})
