detent_layer(test_world PUBLIC geometry scenes sim sim_characters sim_pendulums sim_vehicles store test_base)
