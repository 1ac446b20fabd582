include(GNUInstallDirs)

# The static form is for `detent`, which also speaks the schema's own types through raw.h.
detent_layer(libdetent_static
    SOURCES build.c client.c connection.c decoder.c definition.c gauges.c inbox.c mirror.c monotonic.c
            pendulums.c requests.c roster.c targets.c translate.c vehicles.c wait.c
    PUBLIC proto)
target_include_directories(libdetent_static PUBLIC include)

add_library(libdetent SHARED $<TARGET_OBJECTS:libdetent_static>)
target_include_directories(libdetent PUBLIC include)
target_link_libraries(libdetent PRIVATE proto)
set_target_properties(libdetent PROPERTIES
    OUTPUT_NAME detent VERSION ${PROJECT_VERSION} SOVERSION 0 PUBLIC_HEADER include/detent.h)
install(TARGETS libdetent)
