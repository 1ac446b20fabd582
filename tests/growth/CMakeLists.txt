# Valgrind cannot run a program that has a sanitizer.
if(NOT DETENT_SANITIZE)
    detent_tests(LINK test_world test_process)
    set_tests_properties(growth_test PROPERTIES TIMEOUT 1200)
endif()
