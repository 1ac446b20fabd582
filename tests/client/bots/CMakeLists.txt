detent_tests(THREADED LINK test_client)
target_link_libraries(scripts_test PRIVATE cli_bot_script)
target_compile_definitions(reports_test PRIVATE PYTHON_PATH="${PYTHON}")
