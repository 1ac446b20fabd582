# One world, with no socket, clock or thread.
foreach(layer geometry control physics sim)
    add_subdirectory(${layer})
endforeach()
