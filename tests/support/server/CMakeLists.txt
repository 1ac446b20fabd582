detent_layer(test_server PUBLIC test_process PRIVATE PkgConfig::jwt)
target_compile_definitions(test_server PUBLIC PROMTOOL_PATH="${PROMTOOL}")
