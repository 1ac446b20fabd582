detent_tests(LINK test_world)

# Under other names, so that the real library is there beside it.
target_sources(wasm_protobuf_test PRIVATE "${PROJECT_SOURCE_DIR}/client/predict/wasm/protobuf.c")
set(renames empty_string message_init message_get_packed_size message_pack message_unpack message_free_unpacked
            message_descriptor_get_field message_descriptor_get_field_by_name enum_descriptor_get_value)
list(TRANSFORM renames REPLACE ".+" "protobuf_c_\\0=small_\\0")
set_source_files_properties("${PROJECT_SOURCE_DIR}/client/predict/wasm/protobuf.c"
                            PROPERTIES COMPILE_DEFINITIONS "${renames}")

target_link_libraries(quick_decode_test PRIVATE host_session)
