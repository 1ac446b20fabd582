detent_layer(sim_targets PUBLIC sim_query PRIVATE control)
