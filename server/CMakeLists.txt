# Includes point one way: host -> net, replicate, scenes -> sim -> control, physics -> geometry.
foreach(layer geometry control physics sim replicate scenes net host detentd)
    add_subdirectory(${layer})
endforeach()
