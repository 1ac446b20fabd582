add_executable(detentd main.c options.c script.c serve.c simulate.c tunables.c)
target_link_libraries(detentd PRIVATE host)
