# Each mutator defines libFuzzer's one hook, so it goes only into the targets that want it.
detent_layer(fuzz_support SOURCES invariants.c mutation.c script.c PUBLIC sim_fields net_http net_transport test_replication)
foreach(name file_mutator script_mutator)
    add_library(${name} OBJECT ${name}.c)
    target_link_libraries(${name} PRIVATE fuzz_support)
endforeach()
detent_layer(served SOURCES served.c PUBLIC fuzz_support PRIVATE modes test_server)
