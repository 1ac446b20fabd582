# What `cmake --install` installs, and the Debian package of it. No installed file names the prefix, so
# one build serves any.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" TYPE DOC RENAME copyright)

# The library and the schema.

set(proto_dir "${CMAKE_INSTALL_DATADIR}/detent/proto")
set(cmake_dir "${CMAKE_INSTALL_LIBDIR}/cmake/detent")
install(TARGETS libdetent EXPORT detent-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/client/lib/include/" TYPE INCLUDE)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/proto/detent" DESTINATION "${proto_dir}")

configure_package_config_file(detent-config.cmake.in detent-config.cmake
                              INSTALL_DESTINATION "${cmake_dir}" PATH_VARS proto_dir)
write_basic_package_version_file(detent-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT detent-targets NAMESPACE detent:: DESTINATION "${cmake_dir}")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/detent-config.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/detent-config-version.cmake"
        DESTINATION "${cmake_dir}")

foreach(folder LIBDIR INCLUDEDIR DATADIR)
    file(RELATIVE_PATH pc_${folder} "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_${folder}}")
    string(REGEX REPLACE "/$" "" pc_${folder} "${pc_${folder}}")
endforeach()
configure_file(detent.pc.in detent.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/detent.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(NOT DETENT_SERVER)
    return()
endif()

install(TARGETS libdetent_predict EXPORT detent-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/client/predict/lib/include/" TYPE INCLUDE)
configure_file(detent-predict.pc.in detent-predict.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/detent-predict.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

install(TARGETS detentd detent)
install(FILES ../systemd/detent.service DESTINATION lib/systemd/system)
install(FILES ../systemd/detent.env DESTINATION "${CMAKE_INSTALL_DOCDIR}/examples")

# The viewer bundles protobuf-es, whose package has its notices only at the head of its sources.

set(bundled "${PROJECT_SOURCE_DIR}/node_modules/@bufbuild/protobuf/dist/esm")
if(DETENT_VIEWER AND EXISTS "${bundled}")
    set(notices "The viewer in detentd includes @bufbuild/protobuf, under these terms.\n")
    foreach(source index.js wire/varint.js)
        file(READ "${bundled}/${source}" text)
        string(REGEX MATCH "^(//[^\n]*\n)+" text "${text}")
        string(APPEND notices "\n${text}")
    endforeach()
    file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/copyright-viewer" "${notices}")
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/copyright-viewer" TYPE DOC)
    install(FILES "${PROJECT_BINARY_DIR}/server/page/copyright-predictor" TYPE DOC OPTIONAL)
endif()

# Man pages, from each program's --help.

function(man_page program summary see_also)
    set(page "${CMAKE_CURRENT_BINARY_DIR}/${program}.1")
    add_custom_command(
        OUTPUT "${page}"
        COMMAND awk -v "program=${program}" -v "version=${PROJECT_VERSION}" -v "summary=${summary}"
                -v "see_also=${see_also}" -f "${CMAKE_CURRENT_SOURCE_DIR}/man_page.awk" > "${page}"
        WORKING_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
        DEPENDS ${program} man_page.awk
        COMMENT "Writing ${program}.1"
        VERBATIM)
    add_custom_target(${program}_man_page ALL DEPENDS "${page}")
    install(FILES "${page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endfunction()

# Bots' scripts to copy, and what they add to the annotations.
set(scripts "${PROJECT_SOURCE_DIR}/client/cli/bots/script")
install(DIRECTORY "${scripts}/builtin/" DESTINATION "${CMAKE_INSTALL_DATADIR}/detent/bots")
install(FILES "${scripts}/annotations.lua" DESTINATION "${CMAKE_INSTALL_DATADIR}/detent/lua" RENAME detent_bots.lua)

if(NOT CMAKE_CROSSCOMPILING)
    man_page(detentd "authoritative 2D physics server" detent)
    man_page(detent "control a Detent physics server" detentd)

    # For editors, from the schema.
    set(annotations "${CMAKE_CURRENT_BINARY_DIR}/detent.lua")
    add_custom_command(OUTPUT "${annotations}" COMMAND detentd annotations > "${annotations}" DEPENDS detentd VERBATIM)
    add_custom_target(annotations ALL DEPENDS "${annotations}")
    install(FILES "${annotations}" DESTINATION "${CMAKE_INSTALL_DATADIR}/detent/lua")
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(debian/package.cmake)
endif()
