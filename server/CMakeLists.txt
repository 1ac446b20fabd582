# Includes point one way: agones -> host -> log, net, page, replicate, scenes, store -> sim -> control, physics -> geometry.
foreach(layer geometry control physics sim replicate scenes page net log store host agones detentd)
    add_subdirectory(${layer})
endforeach()
