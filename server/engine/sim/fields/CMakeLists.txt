detent_layer(sim_fields PUBLIC sim_include PRIVATE physics)
