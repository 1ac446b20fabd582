detent_layer(control PUBLIC geometry)
add_subdirectory(vehicle)
