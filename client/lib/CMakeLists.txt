# The static form is for `detent`, which also speaks the schema's own types through raw.h.
detent_layer(libdetent_static
    SOURCES build.c client.c clock.c commands.c connection.c decoder.c definition.c endpoint.c gauges.c
            history.c inbox.c ledger.c mirror.c monotonic.c parse.c pendulums.c playback.c players.c pulse.c
            queries.c receive.c recovery.c roster.c server_clock.c standing.c targets.c tls.c translate.c
            translate_event.c vehicles.c wait.c worlds.c
    PUBLIC proto
    PRIVATE PkgConfig::openssl)
target_include_directories(libdetent_static PUBLIC include)

add_library(libdetent SHARED $<TARGET_OBJECTS:libdetent_static>)
target_include_directories(libdetent PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(libdetent PRIVATE proto PkgConfig::openssl)
# tests/client/layout.c says when SOVERSION has to rise.
set_target_properties(libdetent PROPERTIES
    OUTPUT_NAME detent EXPORT_NAME detent VERSION ${PROJECT_VERSION} SOVERSION 0)
