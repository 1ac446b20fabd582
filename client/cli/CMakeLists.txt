add_executable(detent
    bots.c command_line.c commands.c help.c inspect.c job.c main.c map.c meter.c parameters.c play.c
    script.c send.c steer.c stream.c swarm.c table.c telemetry.c vehicles.c verbs.c view.c wander.c
    watch.c worlds.c)
target_link_libraries(detent PRIVATE libdetent_static PkgConfig::uv)
install(TARGETS detent)
