detent_layer(test_hosted PUBLIC test_storage PRIVATE modes)
