detent_layer(geometry SOURCES polygon.c PUBLIC m)
