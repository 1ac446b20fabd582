detent_layer(stage SOURCES pattern.c scrape.c stage.c wire.c PUBLIC test_support PRIVATE PkgConfig::jwt)

foreach(name backpressure clock crowd determinism events frames handshake http isolation limits players roles seats
             shutdown sight snapshots target_list tokens websocket worlds)
    detent_test(${name}_test THREADED LINK stage)
endforeach()
detent_test(health_test THREADED LINK stage)
detent_test(log_test LINK log stage)
detent_test(metrics_test THREADED LINK stage)
detent_test(alerts_test LINK stage)
target_compile_definitions(stage PUBLIC PROMTOOL_PATH="${PROMTOOL}")
detent_test(mirror_test THREADED LINK client_test_support stage)
detent_test(startup_test THREADED LINK stage)
detent_test(fixtures_test LINK stage)
detent_test(simulate_test LINK stage)
detent_test(soak_test LINK stage)
# The sanitizer would hold on to 256 MB of what has been freed, and that would look like growth.
set_tests_properties(soak_test PROPERTIES RUN_SERIAL TRUE ENVIRONMENT ASAN_OPTIONS=exitcode=99:quarantine_size_mb=1)
detent_test(tls_test THREADED LINK client_test_support stage PkgConfig::openssl)
detent_test(net_test LINK client_test_support host PkgConfig::openssl)

detent_layer(depot SOURCES depot.c tamper.c PUBLIC stage PRIVATE PkgConfig::openssl)
foreach(name data_folder recording restart)
    detent_test(${name}_test THREADED LINK depot)
endforeach()
detent_test(crash_test LINK depot)
detent_test(replay_test LINK depot)
target_compile_definitions(replay_test PRIVATE NM_PATH="${CMAKE_NM}")

detent_layer(pod SOURCES pod.c sidecar.c PUBLIC stage PRIVATE ${HTTP_PARSER})
detent_test(agones_test THREADED LINK pod)
detent_test(fleet_test LINK pod)
target_compile_definitions(fleet_test PRIVATE PYTHON_PATH="${PYTHON}")
# It compares two worlds' shares of one core, which other tests would take.
set_tests_properties(isolation_test PROPERTIES RUN_SERIAL TRUE)
# It mostly waits, so it starts first.
set_tests_properties(agones_test PROPERTIES COST 100)
