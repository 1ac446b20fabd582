# Every folder here is a target named sim_FOLDER. The layers above link `sim`, and the behaviours that they show.
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(TRANSFORM folders REPLACE ".*/(.*)/CMakeLists.txt" "\\1")
foreach(folder IN LISTS folders)
    add_subdirectory(${folder})
endforeach()
list(TRANSFORM folders PREPEND sim_)
detent_layer(sim PUBLIC sim_include PRIVATE ${folders})
