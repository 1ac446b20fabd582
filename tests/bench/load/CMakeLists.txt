detent_layer(bench_load PUBLIC bench_measure libdetent_static test_server Threads::Threads)
