add_subdirectory(view)
detent_layer(replicate PUBLIC replicate_view sim_pendulums)
add_subdirectory(find)
add_subdirectory(prediction)
