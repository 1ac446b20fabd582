detent_layer(client_test_support SOURCES cli.c live.c mock_server.c PUBLIC test_support libdetent)

detent_test(mock_test LINK client_test_support)
detent_test(usage_test LINK client_test_support)

# These run a real server.
foreach(name library_test control_test vehicle_test verbs_test control_verbs_test vehicle_verbs_test
             streams_test bots_test behaviours_test capacity_test examples_test)
    detent_test(${name} THREADED LINK client_test_support)
endforeach()

find_program(PYTHON_WITH_PROTOBUF python3 HINTS /usr/bin REQUIRED DOC "The Python that has python3-protobuf")
add_dependencies(examples_test example_drive)
target_compile_definitions(examples_test PRIVATE DRIVE_PATH="$<TARGET_FILE:example_drive>"
    PROTOC_PATH="${PROTOC}" PYTHON_PATH="${PYTHON_WITH_PROTOBUF}" BINARY_DIR="${CMAKE_CURRENT_BINARY_DIR}")

# The public header must compile as C++ with nothing else on the include path.
add_library(header_in_cxx OBJECT header_in_cxx.cpp)
target_link_libraries(header_in_cxx PRIVATE libdetent)
