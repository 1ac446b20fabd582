foreach(layer engine replicate scenes page net log store host agones detentd)
    add_subdirectory(${layer})
endforeach()
