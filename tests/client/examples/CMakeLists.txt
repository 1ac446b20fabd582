detent_tests(LINK test_client)

add_dependencies(examples_test example_drive example_predict)
target_compile_definitions(examples_test PRIVATE DRIVE_PATH="$<TARGET_FILE:example_drive>"
    PREDICT_PATH="$<TARGET_FILE:example_predict>"
    PROTOC_PATH="${PROTOC}" PYTHON_PATH="${PYTHON}" BINARY_DIR="${CMAKE_CURRENT_BINARY_DIR}")

add_dependencies(football_test football_referee football_player)
target_link_libraries(football_test PRIVATE football_tactics)
target_compile_definitions(football_test PRIVATE
    REFEREE_PATH="$<TARGET_FILE:football_referee>" PLAYER_PATH="$<TARGET_FILE:football_player>")
