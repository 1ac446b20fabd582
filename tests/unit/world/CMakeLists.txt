detent_tests(LINK test_world)

target_link_libraries(allocation_test PRIVATE replicate)
target_link_options(allocation_test PRIVATE -Wl,--wrap=calloc,--wrap=reallocarray,--wrap=_Znwm)
