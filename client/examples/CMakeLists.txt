add_executable(example_drive drive.c)
target_link_libraries(example_drive PRIVATE libdetent)
set_target_properties(example_drive PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
