detent_layer(test_storage PUBLIC test_server PRIVATE PkgConfig::openssl)
