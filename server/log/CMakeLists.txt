detent_layer(log PRIVATE proto)
