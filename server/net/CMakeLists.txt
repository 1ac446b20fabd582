detent_layer(net SOURCES conn.c listener.c loop.c PUBLIC proto PkgConfig::uv)
