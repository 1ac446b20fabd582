detent_layer(rules PUBLIC proto_json sim PRIVATE log sim_characters sim_vehicles PkgConfig::lua)
