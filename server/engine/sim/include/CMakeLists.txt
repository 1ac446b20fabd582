add_library(sim_include INTERFACE)
target_include_directories(sim_include INTERFACE .)
target_link_libraries(sim_include INTERFACE geometry proto_compact)
