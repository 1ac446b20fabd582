detent_layer(control
    SOURCES angle.c autopilot.c braking.c drivetrain.c gearbox.c loading.c pendulum.c tyre.c vehicle.c
            vehicle_presets.c velocity.c
    PUBLIC geometry)
