detent_layer(bench_contest PUBLIC bench_load test_server)
target_compile_definitions(bench_contest PRIVATE
    FLOOR_SERVER_PATH="$<TARGET_FILE:floor_server>" FLOOR_BOTS_PATH="$<TARGET_FILE:floor_bots>")
add_dependencies(bench_contest floor_server floor_bots)
