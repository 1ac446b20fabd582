add_executable(detent
    command_line.c commands.c events.c help.c inspect.c job.c main.c map.c parameters.c play.c players.c
    query.c readers.c save.c script.c send.c server_load.c steer.c stream.c table.c telemetry.c token.c
    top.c update.c vehicles.c verbs.c view.c view_event.c watch.c worlds.c
    bots/behaviour.c bots/bot.c bots/bots.c bots/capacity.c bots/errors.c bots/meter.c bots/mind.c
    bots/progress.c bots/receipts.c bots/report.c bots/swarm.c bots/trial.c
    bots/verdict.c)
target_include_directories(detent PRIVATE .)
target_link_libraries(detent PRIVATE libdetent_static PkgConfig::jwt PkgConfig::uv)
