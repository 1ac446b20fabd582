detent_tests(THREADED EXCEPT net_test LINK test_client test_server PkgConfig::openssl)

target_link_libraries(net_test PRIVATE host_member)
