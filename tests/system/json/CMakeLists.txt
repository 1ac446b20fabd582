# Google's own parser and printer are the judges here, so the test is in Python.
add_executable(transcode transcode.c)
set_target_properties(transcode PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(transcode PRIVATE proto_json)
add_dependencies(transcode detentd detent)

add_test(NAME canonical_test COMMAND "${PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/canonical_test.py")
set_tests_properties(canonical_test PROPERTIES TIMEOUT 240 LABELS "system;json" ENVIRONMENT
    "PROTOC=${PROTOC};PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};TRANSCODE=$<TARGET_FILE:transcode>")
