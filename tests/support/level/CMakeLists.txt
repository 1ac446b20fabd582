detent_layer(test_level PUBLIC test_client test_world)
