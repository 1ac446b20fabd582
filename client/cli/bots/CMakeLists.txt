detent_layer(cli_bots PUBLIC cli_verbs PRIVATE cli_bot_pool)
add_subdirectory(pool)
add_subdirectory(script)
