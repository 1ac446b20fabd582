detent_layer(replicate_view PUBLIC sim sim_characters sim_vehicles)
