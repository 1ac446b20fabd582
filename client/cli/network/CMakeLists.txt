detent_layer(cli_network PUBLIC cli_args relay PRIVATE PkgConfig::jwt PkgConfig::uv ${WSLAY})
