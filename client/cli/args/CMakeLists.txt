detent_layer(cli_args PUBLIC libdetent_static)
