detent_tests(LINK bench_measure)
