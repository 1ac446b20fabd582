detent_layer(net SOURCES conn.c listener.c loop.c outflow.c tls.c PUBLIC proto PkgConfig::uv PRIVATE PkgConfig::openssl)
