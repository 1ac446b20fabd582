detent_layer(cli_bot_results PUBLIC cli_verbs)
