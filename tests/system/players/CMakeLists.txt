detent_tests(THREADED LINK test_server)
target_link_libraries(tokens_test PRIVATE PkgConfig::openssl)
target_link_libraries(fog_test PRIVATE geometry libdetent_mirror)
target_link_libraries(find_bodies_test PRIVATE test_client)
