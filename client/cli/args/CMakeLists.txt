detent_layer(cli_args PUBLIC cli_output)
