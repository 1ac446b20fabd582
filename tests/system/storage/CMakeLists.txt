detent_tests(THREADED EXCEPT crash_test fixtures_test replay_test LINK test_storage)

target_compile_definitions(replay_test PRIVATE NM_PATH="${CMAKE_NM}")
target_link_libraries(room_start_test PRIVATE host scenes)
