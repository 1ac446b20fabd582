detent_layer(test_world PUBLIC geometry scenes sim store test_base)
