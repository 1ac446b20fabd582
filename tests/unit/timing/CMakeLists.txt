detent_tests(LINK libdetent_timing test_base)
