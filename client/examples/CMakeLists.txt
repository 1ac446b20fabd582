set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(example_drive drive.c)
target_link_libraries(example_drive PRIVATE libdetent)

if(DETENT_SERVER)
    add_executable(example_predict predict.c)
    target_link_libraries(example_predict PRIVATE libdetent_predict)
endif()

add_executable(football_referee football/referee.c)
target_link_libraries(football_referee PRIVATE libdetent)

add_library(football_tactics STATIC football/tactics.c)
target_include_directories(football_tactics PUBLIC football)
target_link_libraries(football_tactics PUBLIC libdetent m)

add_executable(football_player football/player.c)
target_link_libraries(football_player PRIVATE football_tactics)
