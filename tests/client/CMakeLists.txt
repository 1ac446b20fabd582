detent_layer(client_test_support
    SOURCES certificates.c cli.c guarded.c live.c mock_server.c proxy.c
    PUBLIC test_support libdetent
    PRIVATE PkgConfig::openssl Threads::Threads)

detent_test(mock_test LINK client_test_support)
detent_test(playback_test LINK test_support libdetent_static)
detent_test(usage_test LINK client_test_support)

# These run a real server.
foreach(name library_test control_test vehicle_test verbs_test control_verbs_test vehicle_verbs_test
             streams_test bots_test behaviours_test capacity_test examples_test backend_api_test
             backend_verbs_test interpolation_test reconnect_test secure_test football_test top_test
             restored_test save_test)
    detent_test(${name} THREADED LINK client_test_support)
endforeach()

add_dependencies(examples_test example_drive)
target_compile_definitions(examples_test PRIVATE DRIVE_PATH="$<TARGET_FILE:example_drive>"
    PROTOC_PATH="${PROTOC}" PYTHON_PATH="${PYTHON}" BINARY_DIR="${CMAKE_CURRENT_BINARY_DIR}")

add_dependencies(football_test football_referee football_player)
target_link_libraries(football_test PRIVATE football_tactics)
target_compile_definitions(football_test PRIVATE
    REFEREE_PATH="$<TARGET_FILE:football_referee>" PLAYER_PATH="$<TARGET_FILE:football_player>")

# The public header must compile as C++ with nothing else on the include path.
add_library(header_in_cxx OBJECT header_in_cxx.cpp)
target_link_libraries(header_in_cxx PRIVATE libdetent)

add_library(layout OBJECT layout.c)
target_link_libraries(layout PRIVATE libdetent)
