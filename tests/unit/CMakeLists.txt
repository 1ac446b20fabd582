detent_layer(rig SOURCES chaos.c garage.c rig.c tape.c PUBLIC geometry scenes sim store test_support)

foreach(name angle atomicity bodies commands drivetrain explain handling hits joints journal loads methods
             pendulum player_rules refusals robustness saving shapes targets trig update_body velocity world_events
             world_limits)
    detent_test(${name}_test LINK rig)
endforeach()
detent_test(braking_test LINK control rig)
detent_test(cadence_test LINK host rig)
detent_test(proto_test LINK rig)

detent_test(allocation_test LINK replicate rig)
target_link_options(allocation_test PRIVATE -Wl,--wrap=calloc,--wrap=reallocarray,--wrap=_Znwm)

add_library(theatre STATIC theatre.c)
target_link_libraries(theatre PUBLIC libdetent_static replicate rig)
foreach(name compact interest replication)
    detent_test(${name}_test LINK theatre)
endforeach()
