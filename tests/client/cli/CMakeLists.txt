detent_tests(THREADED EXCEPT usage_test LINK test_client)
