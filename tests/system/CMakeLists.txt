detent_layer(stage SOURCES pattern.c stage.c wire.c PUBLIC test_support)

foreach(name backpressure clock crowd determinism frames handshake seats shutdown snapshots worlds)
    detent_test(${name}_test THREADED LINK stage)
endforeach()
detent_test(mirror_test THREADED LINK client_test_support stage)
detent_test(startup_test THREADED LINK stage)
detent_test(simulate_test LINK stage)
