detent_layer(sim
    SOURCES angular.c bodies.c checks.c commands.c events.c joints.c linear.c pendulums.c registry.c
            schedule.c shapes.c sim.c state.c steer.c swing.c targets.c
    PUBLIC proto
    PRIVATE control physics)
