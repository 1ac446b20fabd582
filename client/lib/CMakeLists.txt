add_library(libdetent_headers INTERFACE)
target_include_directories(libdetent_headers INTERFACE include)

add_library(libdetent SHARED)
target_include_directories(libdetent PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
# The soname stays: detent.h says how the library grows without a new one.
set_target_properties(libdetent PROPERTIES
    OUTPUT_NAME detent EXPORT_NAME detent VERSION ${PROJECT_VERSION} SOVERSION 0)

foreach(folder transport mirror timing messages session requests)
    add_subdirectory(${folder})
    target_sources(libdetent PRIVATE $<TARGET_OBJECTS:libdetent_${folder}>)
    target_link_libraries(libdetent PRIVATE libdetent_${folder})
endforeach()

# For `detent`, which also speaks the schema's own types through raw.h.
add_library(libdetent_static INTERFACE)
target_link_libraries(libdetent_static INTERFACE libdetent_requests libdetent_transport proto)
