detent_layer(sim_players PUBLIC sim_bodies)
