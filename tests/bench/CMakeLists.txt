add_executable(bench bench.c capacity.c control.c report.c)
target_link_libraries(bench PRIVATE rig test_support)
