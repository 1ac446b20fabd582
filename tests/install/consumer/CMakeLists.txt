# A user's project. The test puts drive.c and predict.c of client/examples beside this file.
cmake_minimum_required(VERSION 3.22)
project(consumer C)

find_package(detent 0.1 REQUIRED)
if(NOT EXISTS "${detent_PROTO_DIR}/detent/v1/protocol.proto")
    message(FATAL_ERROR "The schema is not in ${detent_PROTO_DIR}")
endif()

add_executable(drive drive.c)
target_link_libraries(drive PRIVATE detent::detent)

if(TARGET detent::predict)
    add_executable(predict predict.c)
    target_link_libraries(predict PRIVATE detent::predict)
endif()
