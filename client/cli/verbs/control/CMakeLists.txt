detent_layer(cli_control PUBLIC cli_verbs PRIVATE PkgConfig::jwt PkgConfig::uv relay)
