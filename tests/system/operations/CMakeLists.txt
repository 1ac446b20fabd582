detent_tests(THREADED EXCEPT alerts_test log_test simulate_test soak_test LINK test_server)

target_link_libraries(log_test PRIVATE log)
# The sanitizer would hold on to 256 MB of what has been freed, and that would look like growth.
set_tests_properties(soak_test PROPERTIES RUN_SERIAL TRUE ENVIRONMENT ASAN_OPTIONS=exitcode=99:quarantine_size_mb=1)
