detent_layer(sim_save PUBLIC sim_include PRIVATE sim_commands sim_game sim_players)
