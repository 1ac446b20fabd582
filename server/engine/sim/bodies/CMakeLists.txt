detent_layer(sim_bodies PUBLIC sim_world)
