add_subdirectories()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(bench ${sources})
target_link_libraries(bench PRIVATE bench_load bench_noise test_rules test_server Threads::Threads)
add_dependencies(bench prediction_runner)
