detent_layer(test_support SOURCES child.c freeze.c scratch.c server_fixture.c ws.c PUBLIC proto PkgConfig::cmocka)
target_compile_definitions(test_support PUBLIC
    DETENTD_PATH="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/detentd"
    DETENT_PATH="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/detent"
    SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(test_support detentd detent)
