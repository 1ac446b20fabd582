detent_layer(replicate PUBLIC sim sim_characters sim_pendulums sim_vehicles)
add_subdirectory(find)
add_subdirectory(prediction)
