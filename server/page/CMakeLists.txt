option(DETENT_VIEWER "Build the viewer into detentd; needs Node.js and npm" ON)

# Every build folder shares the source tree's node_modules, and takes this lock to change or use it.
set(lock "${PROJECT_SOURCE_DIR}/.cache/viewer.lock")
set(page "${CMAKE_CURRENT_SOURCE_DIR}/missing.html")

if(DETENT_VIEWER)
    include(modules.cmake)
    install_modules("${lock}" trouble)
    if(trouble)
        message(WARNING "Building without the viewer, as ${trouble}\n-DDETENT_VIEWER=OFF stops trying.")
    else()
        set(page "${CMAKE_CURRENT_BINARY_DIR}/viewer.html")
        set(web "${PROJECT_SOURCE_DIR}/client/web")
        file(GLOB_RECURSE viewer CONFIGURE_DEPENDS "${web}/viewer/*" "${web}/scripts/*")
        file(GLOB_RECURSE imported CONFIGURE_DEPENDS "${web}/src/*.ts" "${PROJECT_SOURCE_DIR}/proto/detent/v1/*.proto")
        list(FILTER imported EXCLUDE REGEX "/src/generated/") # Bundling writes these.
        add_custom_command(
            OUTPUT "${page}"
            COMMAND "${CMAKE_COMMAND}" "-DNODE=${NODE}" "-DPROTOC=${PROTOC_C}" "-DWEB=${web}" "-DLOCK=${lock}"
                    "-DOUTPUT=${page}" -P "${CMAKE_CURRENT_SOURCE_DIR}/bundle.cmake"
            DEPENDS ${viewer} ${imported} "${PROJECT_SOURCE_DIR}/package-lock.json" bundle.cmake
            COMMENT "Bundling the viewer"
            VERBATIM)
    endif()
endif()

# Named after the page, so that going back to an older one is seen as a change.
cmake_path(GET page STEM name)
set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
add_custom_command(
    OUTPUT "${source}"
    COMMAND "${CMAKE_COMMAND}" "-DPAGE=${page}" "-DOUTPUT=${source}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
    DEPENDS "${page}" embed.cmake
    COMMENT "Embedding the page"
    VERBATIM)

detent_layer(page SOURCES "${source}")
