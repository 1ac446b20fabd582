detent_layer(sim_game PUBLIC sim_commands)
