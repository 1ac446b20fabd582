detent_layer(cli_verbs PUBLIC cli_args cli_network)
add_subdirectory(control)
add_subdirectory(inspect)
