set(names common control explain interest load pendulum players protocol query scene state storage vehicle)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
foreach(name IN LISTS names)
    list(APPEND schemas "${CMAKE_CURRENT_SOURCE_DIR}/detent/v1/${name}.proto")
    list(APPEND outputs "${generated}/detent/v1/${name}.pb-c.c" "${generated}/detent/v1/${name}.pb-c.h")
endforeach()
list(JOIN names "," name_list)

add_custom_command(
    OUTPUT ${outputs} "${generated}/schema_names.h"
    COMMAND "${CMAKE_COMMAND}" "-DPROTOC_C=${PROTOC_C}" "-DSOURCE_DIR=${CMAKE_CURRENT_SOURCE_DIR}"
            "-DOUTPUT_DIR=${generated}" "-DNAMES=${name_list}"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/cmake/generate.cmake"
    DEPENDS ${schemas} cmake/generate.cmake
    COMMENT "Generating the schema's C code"
    VERBATIM)

add_library(schema STATIC ${outputs} "${generated}/schema_names.h")
target_include_directories(schema SYSTEM PUBLIC "${generated}")
target_compile_options(schema PRIVATE -w)
target_link_libraries(schema PUBLIC PkgConfig::protobuf_c)

detent_layer(proto
    SOURCES alloc.c arena.c base64.c bits.c buffer.c compact_body.c compact_vehicle.c document.c fault.c
            frame.c histogram.c json_read.c json_write.c message.c parcel.c secret.c spelling.c text.c
    PUBLIC schema PkgConfig::jansson m)
