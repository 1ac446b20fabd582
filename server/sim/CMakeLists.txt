detent_layer(sim
    SOURCES bodies.c checks.c commands.c events.c joints.c registry.c schedule.c shapes.c sim.c state.c
            steer.c targets.c
    PUBLIC proto
    PRIVATE control physics)
