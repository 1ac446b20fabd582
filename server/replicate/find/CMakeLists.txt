detent_layer(replicate_find PUBLIC replicate)
