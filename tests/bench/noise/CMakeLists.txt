detent_layer(bench_noise PUBLIC bench_load test_server)
