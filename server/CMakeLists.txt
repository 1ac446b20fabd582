# Includes point one way: host -> log, net, page, replicate, scenes -> sim -> control, physics -> geometry.
foreach(layer geometry control physics sim replicate scenes page net log host detentd)
    add_subdirectory(${layer})
endforeach()
