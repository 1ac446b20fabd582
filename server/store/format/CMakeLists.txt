detent_layer(store_format PUBLIC sim PRIVATE PkgConfig::openssl)
