# Detent turns off Box2D's profiling, so the floor does too.
add_executable(floor_server server.cpp world.cpp "${PROJECT_SOURCE_DIR}/server/engine/physics/overrides/timer.cpp")
target_link_libraries(floor_server PRIVATE box2d::box2d PkgConfig::jansson)

add_executable(floor_bots bots.c)
target_link_libraries(floor_bots PRIVATE m)
