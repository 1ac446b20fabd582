add_subdirectories()

file(GLOB sources CONFIGURE_DEPENDS *.c targets/*.c)
add_executable(bench ${sources})
target_include_directories(bench PRIVATE .)
target_link_libraries(bench PRIVATE bench_contest bench_noise test_rules)
add_dependencies(bench prediction_runner)
