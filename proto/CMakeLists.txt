file(GLOB schemas CONFIGURE_DEPENDS detent/v1/*.proto)
list(TRANSFORM schemas REPLACE ".*/(.*)[.]proto" "\\1" OUTPUT_VARIABLE names)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
foreach(name IN LISTS names)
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

foreach(folder base wire compact)
    add_subdirectory(${folder})
endforeach()

if(NOT WASI)
    add_subdirectory(json)
    add_library(proto INTERFACE)
    target_link_libraries(proto INTERFACE proto_compact proto_json)
endif()
if(DETENT_SERVER AND NOT WASI) # libdetent alone needs no Lua.
    add_subdirectory(sandbox)
endif()
