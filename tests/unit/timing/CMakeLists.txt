detent_tests(LINK host_worker libdetent_timing test_base)
