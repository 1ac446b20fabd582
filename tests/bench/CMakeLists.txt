add_executable(bench bench.c capacity.c report.c)
target_link_libraries(bench PRIVATE test_support)
