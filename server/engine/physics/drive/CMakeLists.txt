detent_layer(physics_drive PUBLIC physics PRIVATE box2d::box2d)
