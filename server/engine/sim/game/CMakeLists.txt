detent_layer(sim_game PUBLIC sim_commands PRIVATE physics_query)
