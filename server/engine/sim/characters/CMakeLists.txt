detent_layer(sim_characters PUBLIC sim_include PRIVATE sim_query sim_targets)
