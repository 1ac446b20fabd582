add_executable(detentd main.c options.c printer.c replay.c script.c serve.c settings.c simulate.c)
target_link_libraries(detentd PRIVATE agones host)
# A sanitizer's runtime defines sincosf, so asking for that alone would leave Box2D with glibc's.
target_link_options(detentd PRIVATE LINKER:--undefined=cosf)
