detent_tests(THREADED EXCEPT mock_test LINK test_client)
