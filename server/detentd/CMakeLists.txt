add_executable(detentd main.c options.c printer.c replay.c script.c serve.c settings.c simulate.c)
target_link_libraries(detentd PRIVATE agones host scenes)
