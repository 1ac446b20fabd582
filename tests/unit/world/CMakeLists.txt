detent_tests(LINK test_world)

target_link_libraries(allocation_test PRIVATE replicate)
target_sources(allocation_test PRIVATE allocation_count.c)
# The compiler must not remove an allocation that is only freed, nor assume that one changes no counter.
target_compile_options(allocation_test PRIVATE -fno-builtin)
if(DETENT_SANITIZE MATCHES "address|thread|leak")
    target_compile_definitions(allocation_test PRIVATE SANITIZER_HAS_THE_HEAP)
endif()
