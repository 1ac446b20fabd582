detent_layer(cli_verbs PUBLIC cli_args)
add_subdirectory(control)
add_subdirectory(inspect)
