detent_layer(physics_bridge PRIVATE box2d::box2d geometry)
target_link_libraries(physics INTERFACE physics_bridge)
