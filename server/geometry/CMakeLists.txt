detent_layer(geometry SOURCES convex.c polygon.c trig.c PUBLIC m)
