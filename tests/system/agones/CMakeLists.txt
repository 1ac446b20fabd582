detent_tests(THREADED EXCEPT fleet_test LINK test_agones)

target_compile_definitions(fleet_test PRIVATE PYTHON_PATH="${PYTHON}")
# It mostly waits, so it starts first.
set_tests_properties(agones_test PROPERTIES COST 100)
