detent_layer(test_process PUBLIC test_base)
target_compile_definitions(test_process PUBLIC
    DETENTD_PATH="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/detentd"
    DETENT_PATH="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/detent")
add_dependencies(test_process detentd detent)
