detent_tests(THREADED EXCEPT world_bounds_test LINK test_client test_server)
target_link_libraries(lockstep_test PRIVATE test_storage)

# It keeps a core busy, and ends sooner if it has one.
set_tests_properties(isolation_test PROPERTIES RUN_SERIAL TRUE)

if(DETENT_SANITIZE MATCHES "address|thread|leak")
    target_compile_definitions(world_bounds_test PRIVATE SANITIZED)
endif()
