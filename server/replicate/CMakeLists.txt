detent_layer(replicate PUBLIC sim sim_pendulums sim_vehicles)
