# Includes point one way: host -> net, page, replicate, scenes -> sim -> control, physics -> geometry.
foreach(layer geometry control physics sim replicate scenes page net host detentd)
    add_subdirectory(${layer})
endforeach()
