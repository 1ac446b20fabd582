detent_layer(log SOURCES log.c PRIVATE proto)
