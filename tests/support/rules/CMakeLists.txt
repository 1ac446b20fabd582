detent_layer(test_rules PUBLIC rules test_world)
