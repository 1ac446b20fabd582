detent_layer(physics_surface PUBLIC physics PRIVATE box2d::box2d)
