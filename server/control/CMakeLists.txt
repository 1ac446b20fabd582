detent_layer(control SOURCES angle.c braking.c velocity.c PUBLIC geometry)
