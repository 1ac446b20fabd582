detent_tests(LINK test_client)
