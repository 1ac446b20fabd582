detent_tests(THREADED LINK test_server)

target_link_libraries(migration_test PRIVATE cli_network test_client test_hosted)
