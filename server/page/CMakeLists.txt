set(page "${CMAKE_CURRENT_SOURCE_DIR}/missing.html")

add_custom_command(
    OUTPUT page.c
    COMMAND "${CMAKE_COMMAND}" "-DPAGE=${page}" -DOUTPUT=page.c -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
    DEPENDS "${page}" embed.cmake
    COMMENT "Embedding the page"
    VERBATIM)

detent_layer(page SOURCES "${CMAKE_CURRENT_BINARY_DIR}/page.c")
