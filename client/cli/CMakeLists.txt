foreach(folder args output network verbs bots import)
    add_subdirectory(${folder})
endforeach()

add_executable(detent command_line.c help.c main.c verbs.c)
target_link_libraries(detent PRIVATE cli_control cli_inspect cli_bots cli_import)
