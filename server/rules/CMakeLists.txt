detent_layer(rules PUBLIC proto_json sim PRIVATE log sandbox sim_characters sim_vehicles)
