detent_layer(agones SOURCES agones.c allocation.c PUBLIC host)
