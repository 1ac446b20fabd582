detent_layer(cli_inspect PUBLIC cli_verbs)
