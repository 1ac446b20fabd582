detent_layer(bench_load PUBLIC bench_measure libdetent_static test_process)
target_compile_definitions(bench_load PRIVATE
    FLOOR_SERVER_PATH="$<TARGET_FILE:floor_server>" FLOOR_BOTS_PATH="$<TARGET_FILE:floor_bots>")
add_dependencies(bench_load floor_server floor_bots)
