detent_layer(bench_measure PUBLIC test_world)
