detent_layer(sim_pendulums PUBLIC sim_include PRIVATE sim_targets)
