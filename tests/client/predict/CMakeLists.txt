detent_tests(THREADED LINK test_client libdetent_predict)
