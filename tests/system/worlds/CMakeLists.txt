detent_tests(THREADED LINK test_client test_server)

# It compares two worlds' shares of one core, which other tests would take.
set_tests_properties(isolation_test PROPERTIES RUN_SERIAL TRUE)
