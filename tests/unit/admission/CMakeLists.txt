detent_tests(LINK host_admission test_base)
