detent_layer(test_base PUBLIC proto PkgConfig::cmocka m)
target_compile_definitions(test_base PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
