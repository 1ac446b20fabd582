# From the bottom up: each folder uses only those before it, and this one puts them together.
foreach(layer admission worker reply member room http session balance)
    add_subdirectory(${layer})
endforeach()
detent_layer(host PUBLIC host_balance)
