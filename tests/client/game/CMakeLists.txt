detent_tests(THREADED LINK test_client)
