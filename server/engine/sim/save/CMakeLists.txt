detent_layer(sim_save PUBLIC sim_bodies PRIVATE sim_commands sim_game sim_pendulums sim_players)
