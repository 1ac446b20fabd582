detent_layer(sim_query PUBLIC sim_commands)
