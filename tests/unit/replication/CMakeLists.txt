detent_tests(LINK test_replication)

target_link_libraries(cadence_test PRIVATE host)
