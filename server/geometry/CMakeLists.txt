detent_layer(geometry SOURCES convex.c polygon.c PUBLIC m)
