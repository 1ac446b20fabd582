detent_tests(THREADED EXCEPT backup_test shooter_test crash_test crashing_world_test ids_test fixtures_test replay_test LINK test_storage)

target_compile_definitions(backup_test PRIVATE MANUAL_PATH="${PROJECT_SOURCE_DIR}/docs/operations.md")
target_compile_definitions(replay_test PRIVATE NM_PATH="${CMAKE_NM}")
target_link_libraries(room_start_test PRIVATE host scenes)
target_link_libraries(reset_test PRIVATE store_format)
