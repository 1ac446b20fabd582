add_executable(bench bench.c capacity.c control.c report.c stopwatch.c vehicles.c)
target_link_libraries(bench PRIVATE rig test_support)
