file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(detentd ${sources})
target_link_libraries(detentd PRIVATE agones host scenes)
