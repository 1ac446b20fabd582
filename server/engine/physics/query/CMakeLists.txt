detent_layer(physics_query PUBLIC physics PRIVATE box2d::box2d)
