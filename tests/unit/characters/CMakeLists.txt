detent_tests(LINK test_world)
