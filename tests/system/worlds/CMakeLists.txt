detent_tests(THREADED LINK test_client test_server)

# It keeps a core busy, and ends sooner if it has one.
set_tests_properties(isolation_test PROPERTIES RUN_SERIAL TRUE)
