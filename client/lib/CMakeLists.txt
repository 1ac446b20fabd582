# The static form is for `detent`, which also speaks the schema's own types through raw.h.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
detent_layer(libdetent_static SOURCES ${sources} PUBLIC proto PRIVATE PkgConfig::openssl)
target_include_directories(libdetent_static PUBLIC include transport mirror timing messages session requests)

add_library(libdetent SHARED $<TARGET_OBJECTS:libdetent_static>)
target_include_directories(libdetent PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_link_libraries(libdetent PRIVATE proto PkgConfig::openssl)
# tests/client/layout.c says when SOVERSION has to rise.
set_target_properties(libdetent PROPERTIES
    OUTPUT_NAME detent EXPORT_NAME detent VERSION ${PROJECT_VERSION} SOVERSION 0)
