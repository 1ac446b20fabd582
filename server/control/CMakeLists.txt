detent_layer(control SOURCES angle.c braking.c pendulum.c velocity.c PUBLIC geometry)
