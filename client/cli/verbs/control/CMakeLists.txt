detent_layer(cli_control PUBLIC cli_verbs PRIVATE PkgConfig::uv)
