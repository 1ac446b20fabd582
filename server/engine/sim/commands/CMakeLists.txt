detent_layer(sim_commands PUBLIC sim_bodies)
