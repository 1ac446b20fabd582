detent_tests(LINK libdetent_static test_base)
