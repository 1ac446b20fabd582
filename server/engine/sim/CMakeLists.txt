detent_layer(sim
    SOURCES aftermath.c angular.c areas.c batch.c bodies.c capacity.c checks.c commands.c driving.c events.c
            explain.c explain_vehicle.c joint_reading.c joints.c journal.c linear.c pendulums.c players.c
            query.c registry.c restore.c save.c save_models.c saving.c scene.c schedule.c shapes.c sim.c
            state.c steer.c swing.c target_commands.c target_list.c targets.c trial.c update.c
            vehicle_reading.c vehicle_state.c vehicles.c
    PUBLIC proto geometry
    PRIVATE control_vehicle physics_drive)
