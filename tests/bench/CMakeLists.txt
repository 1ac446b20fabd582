add_subdirectory(floor)

add_executable(bench
    arena.c bench.c big.c big_scene.c capacity.c control.c health.c lateness.c probe.c relay.c report.c rival.c
    scaling.c series.c stopwatch.c storage.c trial.c usage.c vehicles.c websocket.c)
target_link_libraries(bench PRIVATE libdetent_static rig test_support)
target_compile_definitions(bench PRIVATE
    FLOOR_SERVER_PATH="$<TARGET_FILE:floor_server>" FLOOR_BOTS_PATH="$<TARGET_FILE:floor_bots>")
add_dependencies(bench floor_server floor_bots)
