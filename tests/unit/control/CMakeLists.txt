detent_tests(LINK control test_world)
