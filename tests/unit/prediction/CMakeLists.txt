detent_tests(LINK test_prediction)
