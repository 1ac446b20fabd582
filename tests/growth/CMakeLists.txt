# Valgrind cannot run a program that has a sanitizer.
if(NOT DETENT_SANITIZE)
    detent_tests(LINK test_world test_process)
endif()
