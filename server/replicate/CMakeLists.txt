detent_layer(replicate SOURCES snapshot.c PUBLIC sim)
